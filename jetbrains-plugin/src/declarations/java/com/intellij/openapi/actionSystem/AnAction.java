// Follows platform/editor-ui-api/src/com/intellij/openapi/actionSystem/AnAction.java
package com.intellij.openapi.actionSystem;

import javax.swing.JComponent;

public abstract class AnAction {
  public abstract void actionPerformed(AnActionEvent e);
  public native void update(AnActionEvent e);
  public native ActionUpdateThread getActionUpdateThread();
  public final native void registerCustomShortcutSet(ShortcutSet shortcuts, JComponent component);
}
