// Follows platform/platform-api/src/com/intellij/util/net/ProxySettings.kt
package com.intellij.util.net;

public interface ProxySettings {
  ProxyConfiguration getProxyConfiguration();
  static ProxySettings getInstance() { return null; }
}
