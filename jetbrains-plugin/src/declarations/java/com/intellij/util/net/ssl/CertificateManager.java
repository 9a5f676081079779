// Follows platform/platform-api/src/com/intellij/util/net/ssl/CertificateManager.kt
package com.intellij.util.net.ssl;

public final class CertificateManager {
  public static native CertificateManager getInstance();
  public native ConfirmingTrustManager getTrustManager();
}
