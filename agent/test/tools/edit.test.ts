import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { MASK } from "../../src/system/secrets.ts";
import { bench, KEY } from "./bench.ts";

test.each([
  ["replacement patterns", "a b c", "b", "$& $1 $$", "a $& $1 $$ c"],
  ["CRLF", "a\r\nb\r\nc\r\n", "a\nb", "a\nx\ny", "a\r\nx\r\ny\r\nc\r\n"],
  ["CRLF on the last line", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ["CRLF from the model", "a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"],
  ["CR", "a\rb\r", "a\nb", "a\nx\nb", "a\rx\rb\r"],
  ["mixed endings", "a\r\nb\nc\r\nd\n", "a\nb\nc\n", "A\nB\nc\nx\n", "A\r\nB\nc\r\nx\r\nd\n"],
  ["a deleted line", "a\r\nb\r\nc\r\n", "b\n", "", "a\r\nc\r\n"],
  ["a BOM", "\ufeffa\n", "a", "b", "\ufeffb\n"],
  [
    "spaces for tabs",
    "f {\n\tif (a) {\n\t\tb();\n\t}\n}\n",
    "    if (a) {\n        b();\n    }",
    "    if (a) {\n        if (c) {\n            b();\n        }\n    }",
    "f {\n\tif (a) {\n\t\tif (c) {\n\t\t\tb();\n\t\t}\n\t}\n}\n",
  ],
  ["tabs for spaces", "f {\n  a();\n}\n", "\ta();", "\tif (x)\n\t\ta();", "f {\n  if (x)\n    a();\n}\n"],
  [
    "a block quoted without its depth",
    "class A:\n    def f():\n        a()\n",
    "def f():\n  a()",
    "def f():\n  b()\n\ndef g():\n  a()",
    "class A:\n    def f():\n        b()\n\n    def g():\n        a()\n",
  ],
  ["a search from the first word", "{\n\ta\n\tb\n}\n", "a\n    b\n", "x\n    b\ntop\n", "{\n\tx\n\tb\ntop\n}\n"],
  ["a blank line with blanks", "\ta\r\n\t\r\n\tb\r\n", "  a\n\n  b", "  a\n\n  c", "\ta\r\n\t\r\n\tc\r\n"],
  ["trailing blanks", "a  \r\nb \r\n", "a\nb", "a\nx\nb", "a  \r\nx\r\nb \r\n"],
  ["an aligned comment", "{\n\ta\n}\n", "    a", "    /*\n     */\n    a", "{\n\t/*\n\t */\n\ta\n}\n"],
  ["an end inside indentation", "{\n\ta\n\tb\n}\n", "  a\n  ", "  x\n  ", "{\n\tx\n\tb\n}\n"],
])("edits with %s", async (_, before, from, to, after) => {
  const b = bench({ a: before });
  expect((await b.edit("a", from, to)).outcome).toBe("done");
  expect(b.text("a")).toBe(after);
});

test("no byte outside an edit changes", async () => {
  const b = bench();
  const prose = fc.string({ unit: fc.constantFrom("a", "b", " ", "\t", "\n", "\r\n", "é", "中", "😀", "$&") });
  const unicode = fc.constantFrom(["utf-8", ""], ["utf-8", "\ufeff"], ["utf-16le", "\ufeff"], ["utf-16be", "\ufeff"]);
  await fc.assert(
    fc.property(prose, prose, prose, prose, unicode, async (head, old, fresh, tail, [encoding, bom]) => {
      b.put("a", iconv.encode(`${bom}${head}<${old}>${tail}`, encoding));
      const result = await b.edit("a", `<${old.replaceAll("\r", "")}>`, `[${fresh}]`);
      expect(result.outcome).toBe("done");
      const [, start, middle, end] = /^(.*)\[(.*)\](.*)$/s.exec(
        iconv.decode(b.bytes("a"), encoding, { stripBOM: false }),
      );
      expect([start, middle.replaceAll("\r", ""), end]).toEqual([bom + head, fresh.replaceAll("\r", ""), tail]);
    }),
    { numRuns: 300 },
  );
});

test("nor does one of arbitrary bytes in an unknown encoding", async () => {
  const b = bench();
  const noise = fc.uint8Array({ min: 1, maxLength: 60 });
  await fc.assert(
    fc.property(noise, noise, async (head, tail) => {
      const around = (word) => Buffer.concat([Buffer.from("# "), head, Buffer.from(`    ${word}\n`), tail]);
      b.put("a", around("before"));
      expect((await b.edit("a", "before", "after")).outcome).toBe("done");
      expect(b.bytes("a")).toEqual(around("after"));
    }),
    { numRuns: 200 },
  );
});

test("a legacy file takes the characters that it has, and no others", async () => {
  const source = "// 这是一个用于测试的中文文件，我们在这里写了一些常见的文字。\nx = 1\n";
  const b = bench({ a: iconv.encode(source, "gbk") });
  expect((await b.edit("a", "x = 1", "x = 2 // 测试")).outcome).toBe("done");
  expect((await b.edit("a", "x = 2", "龙")).text).toContain('"龙" cannot be written with certainty');
  expect(iconv.decode(b.bytes("a"), "gbk")).toBe(source.replace("x = 1", "x = 2 // 测试"));
});

test("refuses half a character", async () => {
  const b = bench({ a: "😀" });
  expect((await b.edit("a", "\ud83d", "x")).text).toContain("cannot be encoded");
});

test("a miss returns the closest text, and several matches their lines", async () => {
  const b = bench({
    a: "import x\n\nfunction total(items) {\n  return sum(items);\n}\nx\n",
    b: "aaa",
    c: "\tx\n\t\tx\n",
  });
  expect((await b.edit("a", "function total(list) {\n  return sum(list);", "")).text).toContain(
    "closest text is:\n3\tfunction total(items) {\n4\t  return sum(items);",
  );
  expect((await b.edit("a", "items", "list")).text).toContain("2 times, at lines 3, 4");
  expect((await b.edit("b", "aa", "b")).text).toContain("2 times");
  expect((await b.edit("c", "  x", "  y")).text).toContain("lines 1, 2");
  expect((await b.edit("a", "items", "list", true)).text).toContain("2 places");
  await b.edit("b", "aa", "b", true);
  expect(b.text("b")).toBe("ba");
});

test("an empty old_string only fills a new or empty file", async () => {
  const b = bench();
  expect((await b.edit("a", "x", "y")).text).toContain("does not exist");
  expect((await b.edit("a", "", "x")).detail.diff.created).toBe(true);
  expect((await b.edit("a", "", "y")).outcome).toBe("failed");
  expect((await b.edit("a", "x", "x")).text).toContain("change nothing");
});

test("keeps the user's change, and leaves the file stale", async () => {
  const b = bench({ a: "one\ntwo\n" });
  await b.read("a");
  b.put("a", "one\ntwo\nmine\n");
  expect((await b.edit("a", "one", "1")).text).toContain("changes that you have not read");
  expect(b.text("a")).toBe("1\ntwo\nmine\n");
  expect((await b.write("a", "x")).text).toContain("changed since you read it");
});

test("cannot probe a file that may not be read", async () => {
  const b = bench({ a: "password\n" }, { mayRead: async () => false });
  expect((await b.edit("a", "passwort", "x")).text).toBe((await b.edit("a", "password", "x")).text);
  await b.read("a");
  expect((await b.edit("a", "password", "x")).outcome).toBe("done");
  expect((await b.edit("a", "x", "y")).outcome).toBe("done");
});

test("keys stay in the file and out of diffs and errors", async () => {
  const b = bench({ env: `KEY=${KEY}\nPORT=1\n` });
  await b.read("env");
  const results = [
    await b.write("env", `KEY=${MASK}\nPORT=2\n`),
    await b.edit("env", `KEY=${MASK}`, "KEY="),
    await b.edit("env", "KEY=other", "x"),
    await b.edit("env", "PORT=1", "PORT=3"),
  ];
  expect(results.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "failed", "done"]);
  expect(JSON.stringify(results)).not.toContain(KEY);
  expect(b.text("env")).toBe(`KEY=${KEY}\nPORT=3\n`);
});

test("two sessions on one file lose nothing", async () => {
  const first = bench({ a: "one\ntwo\n" });
  const second = bench({}, { cwd: first.context.cwd });
  const edits = [() => first.edit("a", "one", "1"), () => second.edit("a", "two", "2")];
  const results = await Promise.all(edits.map((edit) => edit()));
  for (const [index, { outcome }] of results.entries()) if (outcome === "failed") await edits[index]();
  expect(first.text("a")).toBe("1\n2\n");
});
