// Follows platform/editor-ui-api/src/com/intellij/openapi/options/advanced/AdvancedSettings.kt
package com.intellij.openapi.options.advanced;

public abstract class AdvancedSettings {
  public static native String getString(String id);
}
