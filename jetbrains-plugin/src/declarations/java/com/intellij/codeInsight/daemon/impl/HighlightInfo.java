// Follows platform/analysis-impl/src/com/intellij/codeInsight/daemon/impl/HighlightInfo.java
package com.intellij.codeInsight.daemon.impl;

import com.intellij.lang.annotation.HighlightSeverity;

public class HighlightInfo {
  public native int getActualStartOffset();
  public native HighlightSeverity getSeverity();
  public native String getDescription();
}
