// Follows java/org/cef/browser/CefBrowser.java of JetBrains/jcef. The upstream interface cannot send keys.
package org.cef.browser;

import java.awt.event.KeyEvent;

public interface CefBrowser {
  void executeJavaScript(String code, String url, int line);
  void sendKeyEvent(KeyEvent event);
}
