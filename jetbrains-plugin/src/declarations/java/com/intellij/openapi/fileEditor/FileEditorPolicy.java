// Follows platform/analysis-api/src/com/intellij/openapi/fileEditor/FileEditorPolicy.java
package com.intellij.openapi.fileEditor;

public enum FileEditorPolicy {
  HIDE_DEFAULT_EDITOR
}
