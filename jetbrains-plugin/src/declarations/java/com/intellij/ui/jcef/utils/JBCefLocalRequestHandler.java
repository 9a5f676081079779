// Follows platform/ui.jcef/jcef/utils/JBCefLocalRequestHandler.kt
package com.intellij.ui.jcef.utils;

import kotlin.jvm.functions.Function0;
import org.cef.handler.CefRequestHandlerAdapter;
import org.cef.handler.CefResourceHandler;

public class JBCefLocalRequestHandler extends CefRequestHandlerAdapter {
  public JBCefLocalRequestHandler(String protocol, String authority) {}
  public final native void addResource(String path, Function0<? extends CefResourceHandler> provider);
}
