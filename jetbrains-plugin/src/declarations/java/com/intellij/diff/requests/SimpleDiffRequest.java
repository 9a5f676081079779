// Follows platform/diff-api/src/com/intellij/diff/requests/SimpleDiffRequest.java
package com.intellij.diff.requests;

import com.intellij.diff.contents.DiffContent;

public class SimpleDiffRequest extends DiffRequest {
  public SimpleDiffRequest(String title, DiffContent content1, DiffContent content2, String title1, String title2) {}
}
