// Follows platform/analysis-api/src/com/intellij/openapi/fileEditor/FileEditorManagerEvent.java
package com.intellij.openapi.fileEditor;

import com.intellij.openapi.vfs.VirtualFile;

public final class FileEditorManagerEvent {
  public native VirtualFile getNewFile();
}
