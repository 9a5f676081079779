// Follows platform/editor-ui-api/src/com/intellij/openapi/actionSystem/Presentation.java
package com.intellij.openapi.actionSystem;

public final class Presentation {
  public native void setEnabledAndVisible(boolean enabled);
}
