// Follows platform/analysis-api/src/com/intellij/openapi/vfs/VfsUtil.java
package com.intellij.openapi.vfs;

public final class VfsUtil {
  public static native void markDirtyAndRefresh(boolean async, boolean recursive, boolean reloadChildren, VirtualFile... files);
}
