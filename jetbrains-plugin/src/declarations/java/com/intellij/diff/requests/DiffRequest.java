// Follows platform/diff-api/src/com/intellij/diff/requests/DiffRequest.java
package com.intellij.diff.requests;

public abstract class DiffRequest {}
