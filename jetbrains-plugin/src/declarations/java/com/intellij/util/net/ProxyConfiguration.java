// Follows platform/platform-api/src/com/intellij/util/net/ProxyConfiguration.kt
package com.intellij.util.net;

public interface ProxyConfiguration {
  interface StaticProxyConfiguration extends ProxyConfiguration {
    String getExceptions();
  }
}
