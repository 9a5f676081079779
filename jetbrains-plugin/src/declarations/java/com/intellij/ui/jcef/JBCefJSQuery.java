// Follows platform/ui.jcef/jcef/JBCefJSQuery.java
package com.intellij.ui.jcef;

import java.util.function.Function;

public final class JBCefJSQuery {
  public static native JBCefJSQuery create(JBCefBrowserBase browser);
  public native String inject(String queryResult);
  public native void addHandler(Function<? super String, ? extends Response> handler);
  public static class Response {}
}
