import { expect, test } from "vitest";
import { safeAddress } from "./links.ts";

test.each(["https://a.test/x", "http://a.test/", "mailto:me@a.test"])("%s is a link", (href) => {
  expect(safeAddress(href)).toBe(href);
});

test.each([
  "javascript:alert(1)",
  " JaVa\tScript:alert(1)",
  "data:text/html,x",
  "file:///x",
  "//a.test",
  "/rpc",
  "#/x",
])("%s is not", (href) => expect(safeAddress(href)).toBeUndefined());
