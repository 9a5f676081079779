// Follows platform/util/ui/src/com/intellij/ui/JBColor.java
package com.intellij.ui;

public class JBColor {
  public static native boolean isBright();
}
