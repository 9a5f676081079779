// Follows platform/platform-impl/src/com/intellij/ide/impl/ProjectUtil.kt
package com.intellij.ide.impl;

import com.intellij.openapi.project.Project;
import java.nio.file.Path;

public final class ProjectUtil {
  public static native Project openOrImport(Path path, Project projectToClose, boolean forceOpenInNewFrame);
}
