// Follows platform/editor-ui-api/src/com/intellij/openapi/editor/SelectionModel.java
package com.intellij.openapi.editor;

public interface SelectionModel {
  boolean hasSelection();
  int getSelectionStart();
  int getSelectionEnd();
}
