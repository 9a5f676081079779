// Follows platform/ui.jcef/jcef/JBCefBrowser.java
package com.intellij.ui.jcef;

import javax.swing.JComponent;

public class JBCefBrowser extends JBCefBrowserBase {
  public native JComponent getComponent();
}
