// Follows platform/analysis-api/src/com/intellij/openapi/vfs/newvfs/ManagingFS.java
package com.intellij.openapi.vfs.newvfs;

public abstract class ManagingFS {
  public static native ManagingFS getInstance();
}
