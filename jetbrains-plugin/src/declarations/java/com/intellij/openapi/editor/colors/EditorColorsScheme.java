// Follows platform/editor-ui-api/src/com/intellij/openapi/editor/colors/EditorColorsScheme.java
package com.intellij.openapi.editor.colors;

import java.awt.Color;

public interface EditorColorsScheme {
  Color getDefaultBackground();
  String getEditorFontName();
  int getEditorFontSize();
}
