// Follows platform/ide-core/src/com/intellij/ui/content/ContentFactory.java
package com.intellij.ui.content;

import javax.swing.JComponent;

public interface ContentFactory {
  Content createContent(JComponent component, String displayName, boolean isLockable);
  static ContentFactory getInstance() { return null; }
}
