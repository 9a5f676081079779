// Follows platform/platform-api/src/com/intellij/util/net/ssl/ConfirmingTrustManager.java
package com.intellij.util.net.ssl;

import java.security.cert.X509Certificate;

public final class ConfirmingTrustManager {
  public native X509Certificate[] getAcceptedIssuers();
}
