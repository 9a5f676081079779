// Follows platform/editor-ui-api/src/com/intellij/openapi/fileEditor/FileEditor.java
package com.intellij.openapi.fileEditor;

import com.intellij.openapi.Disposable;
import com.intellij.openapi.util.UserDataHolder;
import com.intellij.openapi.vfs.VirtualFile;
import java.beans.PropertyChangeListener;
import javax.swing.JComponent;

public interface FileEditor extends UserDataHolder, Disposable {
  JComponent getComponent();
  JComponent getPreferredFocusedComponent();
  String getName();
  VirtualFile getFile();
  void setState(FileEditorState state);
  boolean isModified();
  boolean isValid();
  void addPropertyChangeListener(PropertyChangeListener listener);
  void removePropertyChangeListener(PropertyChangeListener listener);
}
