// Follows platform/ui.jcef/jcef/JBCefBrowserBase.java
package com.intellij.ui.jcef;

import com.intellij.openapi.Disposable;
import org.cef.browser.CefBrowser;

public abstract class JBCefBrowserBase implements Disposable {
  public final native void loadURL(String url);
  public final native CefBrowser getCefBrowser();
  public final native JBCefClient getJBCefClient();
  public final native boolean isDisposed();
  public native boolean isOffScreenRendering();
  public native void disableNavigation();
  public native void dispose();
}
