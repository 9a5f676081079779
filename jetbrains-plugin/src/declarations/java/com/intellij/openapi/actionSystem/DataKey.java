// Follows platform/core-ui/src/openapi/actionSystem/DataKey.kt
package com.intellij.openapi.actionSystem;

public final class DataKey<T> {}
