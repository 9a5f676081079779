// Follows platform/diff-api/src/com/intellij/diff/contents/DiffContent.java
package com.intellij.diff.contents;

public interface DiffContent {}
