// Follows platform/credential-store/src/credentialStore/CredentialAttributes.kt
package com.intellij.credentialStore;

public final class Credentials {
  public native String getUserName();
  public native String getPasswordAsString();
}
