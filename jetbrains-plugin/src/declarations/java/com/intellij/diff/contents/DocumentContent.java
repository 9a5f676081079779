// Follows platform/diff-api/src/com/intellij/diff/contents/DocumentContent.java
package com.intellij.diff.contents;

public interface DocumentContent extends DiffContent {}
