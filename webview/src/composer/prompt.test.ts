import { expect, test } from "vitest";
import { isSendable, mentionAt, merge, NOTHING_TYPED, toPrompt, toTyped, withoutFile, withText } from "./prompt.ts";

const typed = (text: string, ...files: string[]) => ({ ...NOTHING_TYPED, text, files });

test("an exclamation mark makes a shell command, unless it starts an image", () => {
  expect(toPrompt(typed("! ls -l"))).toEqual({ text: "ls -l", shell: true });
  expect(toPrompt(typed("![alt](a.png)"))).toEqual({ text: "![alt](a.png)" });
});

test.each(["ls", "[ -f x ] && echo yes"])("the command %s is still one after being taken back", (text) => {
  expect(toPrompt(toTyped({ text, shell: true }))).toEqual({ text, shell: true });
});

test("blank text is sendable only with a chip, and a bare ! never", () => {
  expect([typed(" \n"), typed("", "a.ts"), typed("!", "a.ts")].map(isSendable)).toEqual([false, true, false]);
});

test("a mention starts at an @ outside a word", () => {
  expect(mentionAt("see @src/a and", 10)).toEqual({ start: 4, query: "src/a" });
  expect(mentionAt("看看@a", 4)).toEqual({ start: 2, query: "a" });
  expect(mentionAt("me@a.test", 9)).toBeUndefined();
  expect(mentionAt("!npm i @types", 13)).toBeUndefined();
});

test("a chip and its mention go together", () => {
  const both = typed("compare @a.ts with @a.tsx ", "a.ts", "a.tsx");
  expect(withoutFile(both, "a.ts")).toEqual(typed("compare with @a.tsx ", "a.tsx"));
  expect(withText(both, "compare @a.ts").files).toEqual(["a.ts"]);
  expect(withText(typed("never mentioned", "a.ts"), "").files).toEqual(["a.ts"]);
});

test("merging keeps both texts and each chip once", () => {
  expect(merge(typed("one", "a"), typed("two", "a", "b"))).toEqual(typed("one\ntwo", "a", "b"));
});
