// Follows platform/ide-core/src/com/intellij/openapi/wm/ToolWindow.java
package com.intellij.openapi.wm;

import com.intellij.openapi.actionSystem.AnAction;
import com.intellij.openapi.project.Project;
import com.intellij.ui.content.ContentManager;
import java.util.List;

public interface ToolWindow {
  Project getProject();
  ContentManager getContentManager();
  void setTitleActions(List<? extends AnAction> actions);
  default void activate(Runnable runnable) {}
}
