// Follows platform/platform-api/src/com/intellij/util/net/ProxyCredentialStore.kt
package com.intellij.util.net;

import com.intellij.credentialStore.Credentials;

public interface ProxyCredentialStore {
  Credentials getCredentials(String host, int port);
  static ProxyCredentialStore getInstance() { return null; }
}
