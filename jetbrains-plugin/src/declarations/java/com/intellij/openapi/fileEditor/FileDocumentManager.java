// Follows platform/core-api/src/com/intellij/openapi/fileEditor/FileDocumentManager.java
package com.intellij.openapi.fileEditor;

import com.intellij.openapi.editor.Document;
import com.intellij.openapi.vfs.VirtualFile;

public abstract class FileDocumentManager {
  public static native FileDocumentManager getInstance();
  public abstract Document getDocument(VirtualFile file);
  public abstract void saveAllDocuments();
}
