// Follows platform/core-api/src/com/intellij/openapi/application/ApplicationInfo.java
package com.intellij.openapi.application;

public abstract class ApplicationInfo {
  public static native ApplicationInfo getInstance();
  public abstract String getFullApplicationName();
}
