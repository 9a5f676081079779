// Follows platform/editor-ui-api/src/com/intellij/openapi/editor/colors/EditorColorsManager.java
package com.intellij.openapi.editor.colors;

import com.intellij.util.messages.Topic;

public abstract class EditorColorsManager {
  public static final Topic<EditorColorsListener> TOPIC = null;
  public static native EditorColorsManager getInstance();
  public abstract EditorColorsScheme getGlobalScheme();
}
