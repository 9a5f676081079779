// Follows platform/ui.jcef/jcef/JBCefClient.java
package com.intellij.ui.jcef;

import org.cef.browser.CefBrowser;
import org.cef.handler.CefRequestHandler;

public final class JBCefClient {
  public native JBCefClient addRequestHandler(CefRequestHandler handler, CefBrowser browser);
}
