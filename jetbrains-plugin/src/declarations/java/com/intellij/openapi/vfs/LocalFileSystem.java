// Follows platform/analysis-api/src/com/intellij/openapi/vfs/LocalFileSystem.java
package com.intellij.openapi.vfs;

import java.io.File;

public abstract class LocalFileSystem {
  public static native LocalFileSystem getInstance();
  public native VirtualFile refreshAndFindFileByIoFile(File file);
}
