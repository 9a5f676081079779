// Follows platform/ide-core/src/com/intellij/ui/content/Content.java
package com.intellij.ui.content;

import com.intellij.openapi.Disposable;

public interface Content {
  void setDisposer(Disposable disposer);
}
