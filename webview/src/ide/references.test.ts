import { expect, test } from "vitest";
import { absolutePath, parseReference } from "./references.ts";

test.each([
  ["src/cart.ts:12", "src/cart.ts", 12],
  ["Cart.kt:3:14", "Cart.kt", 3],
  ["app/[id]/page.tsx#L3-L9", "app/[id]/page.tsx", 3],
  ["C:\\work\\购物车.java:7-9", "C:\\work\\购物车.java", 7],
  ["build/Makefile:2", "build/Makefile", 2],
  ["src/cart.ts", "src/cart.ts", undefined],
])("%s names a file", (text, path, line) => {
  expect(parseReference(text)).toEqual({ path, line });
});

test.each(["localhost:3000", "127.0.0.1:80", "example.com:443", "https://a.b/c.ts:1", "cart.total", "a/b", "12:30"])(
  "%s does not",
  (text) => expect(parseReference(text)).toBeUndefined(),
);

test("a relative path needs a folder", () => {
  expect([absolutePath("./a.ts", "/p"), absolutePath("D:/a.ts"), absolutePath("a.ts")]).toEqual([
    "/p/a.ts",
    "D:/a.ts",
    undefined,
  ]);
});
