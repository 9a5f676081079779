// Follows platform/analysis-api/src/com/intellij/lang/annotation/HighlightSeverity.java
package com.intellij.lang.annotation;

public final class HighlightSeverity implements Comparable<HighlightSeverity> {
  public static final HighlightSeverity WARNING = null;
  public static final HighlightSeverity ERROR = null;
  public native int compareTo(HighlightSeverity other);
}
