// Follows platform/editor-ui-api/src/com/intellij/openapi/actionSystem/AnAction.java
package com.intellij.openapi.actionSystem;

public abstract class AnAction {
  public abstract void actionPerformed(AnActionEvent e);
  public native void update(AnActionEvent e);
  public native ActionUpdateThread getActionUpdateThread();
}
