// Follows platform/ui.jcef/jcef/utils/JBCefStreamResourceHandler.kt
package com.intellij.ui.jcef.utils;

import com.intellij.openapi.Disposable;
import java.io.InputStream;
import java.util.Map;
import org.cef.handler.CefResourceHandlerAdapter;

public class JBCefStreamResourceHandler extends CefResourceHandlerAdapter {
  public JBCefStreamResourceHandler(InputStream stream, String mimeType, Disposable parent, Map<String, String> headers) {}
}
