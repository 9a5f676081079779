// Follows platform/analysis-api/src/com/intellij/openapi/fileEditor/FileEditorManagerListener.java
package com.intellij.openapi.fileEditor;

public interface FileEditorManagerListener {
  default void selectionChanged(FileEditorManagerEvent event) {}
}
