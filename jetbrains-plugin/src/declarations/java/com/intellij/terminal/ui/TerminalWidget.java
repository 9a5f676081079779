// Follows platform/execution-impl/src/com/intellij/terminal/ui/TerminalWidget.kt
package com.intellij.terminal.ui;

public interface TerminalWidget {
  void sendCommandToExecute(String shellCommand);
}
