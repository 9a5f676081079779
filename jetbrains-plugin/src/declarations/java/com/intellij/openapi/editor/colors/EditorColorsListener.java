// Follows platform/editor-ui-api/src/com/intellij/openapi/editor/colors/EditorColorsListener.java
package com.intellij.openapi.editor.colors;

public interface EditorColorsListener {
  void globalSchemeChange(EditorColorsScheme scheme);
}
