// Follows platform/editor-ui-api/src/com/intellij/openapi/fileEditor/FileEditorState.java
package com.intellij.openapi.fileEditor;

public interface FileEditorState {}
