// Follows platform/editor-ui-api/src/com/intellij/openapi/editor/Editor.java
package com.intellij.openapi.editor;

public interface Editor {
  Document getDocument();
  SelectionModel getSelectionModel();
}
