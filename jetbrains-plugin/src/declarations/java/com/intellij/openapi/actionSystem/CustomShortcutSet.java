// Follows platform/editor-ui-api/src/com/intellij/openapi/actionSystem/CustomShortcutSet.java
package com.intellij.openapi.actionSystem;

public final class CustomShortcutSet implements ShortcutSet {
  public static native CustomShortcutSet fromString(String... shortcuts);
}
