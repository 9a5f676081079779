// Follows platform/analysis-api/src/com/intellij/openapi/fileEditor/FileEditorProvider.java
package com.intellij.openapi.fileEditor;

import com.intellij.openapi.project.Project;
import com.intellij.openapi.vfs.VirtualFile;

public interface FileEditorProvider {
  boolean accept(Project project, VirtualFile file);
  FileEditor createEditor(Project project, VirtualFile file);
  String getEditorTypeId();
  FileEditorPolicy getPolicy();
}
