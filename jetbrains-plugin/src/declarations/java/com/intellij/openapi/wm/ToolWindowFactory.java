// Follows platform/platform-api/src/com/intellij/openapi/wm/ToolWindowFactory.kt
package com.intellij.openapi.wm;

import com.intellij.openapi.project.Project;

public interface ToolWindowFactory {
  void createToolWindowContent(Project project, ToolWindow toolWindow);
  default void init(ToolWindow toolWindow) {}
}
