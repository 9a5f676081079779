// Follows platform/ide-core/src/com/intellij/ui/content/ContentManager.java
package com.intellij.ui.content;

public interface ContentManager {
  void addContent(Content content);
}
