// Follows platform/editor-ui-api/src/com/intellij/openapi/actionSystem/AnActionEvent.java
package com.intellij.openapi.actionSystem;

import com.intellij.openapi.project.Project;
import java.awt.event.InputEvent;

public class AnActionEvent {
  public final native Project getProject();
  public final native InputEvent getInputEvent();
  public final native Presentation getPresentation();
  public final native <T> T getData(DataKey<T> key);
}
