// Follows platform/analysis-impl/src/com/intellij/codeInsight/daemon/impl/DaemonCodeAnalyzerEx.java
package com.intellij.codeInsight.daemon.impl;

import com.intellij.lang.annotation.HighlightSeverity;
import com.intellij.openapi.editor.Document;
import com.intellij.openapi.fileEditor.FileEditor;
import com.intellij.openapi.project.Project;
import com.intellij.util.Processor;

public abstract class DaemonCodeAnalyzerEx {
  public static native boolean isHighlightingCompleted(FileEditor fileEditor, Project project);
  public static native boolean processHighlights(
      Document document, Project project, HighlightSeverity minSeverity, int startOffset, int endOffset,
      Processor<? super HighlightInfo> processor);
}
