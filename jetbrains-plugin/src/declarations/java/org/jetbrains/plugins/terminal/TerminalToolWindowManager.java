// Follows plugins/terminal/src/org/jetbrains/plugins/terminal/TerminalToolWindowManager.java
package org.jetbrains.plugins.terminal;

import com.intellij.openapi.project.Project;
import com.intellij.terminal.ui.TerminalWidget;

public final class TerminalToolWindowManager {
  public static native TerminalToolWindowManager getInstance(Project project);
  public native TerminalWidget createShellWidget(String directory, String tabName, boolean focus, boolean deferStart);
}
