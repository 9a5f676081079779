import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { MASK } from "../../src/system/secrets.ts";
import { Page } from "../../src/tools/files/page.ts";
import { viewFile } from "../../src/tools/files/view.ts";
import { readAttachment } from "../../src/transcripts/attachments.ts";
import { bench, KEY, windows } from "./bench.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

test("numbers lines and pages through them", async () => {
  const b = bench({ a: "one\r\ntwo\n\nfour", empty: "" });
  expect(await b.read("a")).toMatchObject({ text: "1\tone\n2\ttwo\n3\t\n4\tfour", detail: { count: 4 } });
  expect((await b.read("a", { offset: 2, limit: 1 })).text).toBe("2\ttwo\n[The file goes on: continue with offset 3.]");
  expect((await b.read("a", { offset: 4, limit: 1 })).text).toBe("4\tfour");
  expect((await b.read("a", { offset: 9 })).text).toContain("ends at line 4");
  expect((await b.read("empty")).text).toContain("empty");
});

test("a page does not depend on how its text arrives", async () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "\r", "\n"), maxLength: 5 });
  await fc.assert(
    fc.property(fc.array(piece), fc.nat(4), fc.nat(4), (pieces, offset, limit) => {
      const [split, whole] = [new Page({ offset, limit }), new Page({ offset, limit })];
      for (const each of pieces) split.push(each);
      whole.push(pieces.join(""));
      expect(split.finish()).toBe(whole.finish());
    }),
  );
});

test.each([
  ["utf-8", "// 你好", true],
  ["utf-16le", "// 你好", true],
  ["utf-16be", "// 你好", true],
  ["gbk", "// 这是一个用于测试的中文文件，我们在这里写了一些常见的文字。", false],
  ["windows-1252", "// Le café est très bon et la crème est déjà prête.", false],
])("shows %s as text", async (encoding, line, addBOM) => {
  const b = bench({ a: iconv.encode(`${line}\n`, encoding, { addBOM }) });
  expect((await b.read("a")).text).toBe(`1\t${line}`);
});

test("streams a huge file and cuts a huge line", async () => {
  const b = bench({ big: `${"é".repeat(6_000_000)}\n${"row\n".repeat(5000)}last ${KEY}` });
  const first = await b.read("big");
  expect(first.text).toMatch(/^1\té{2000}… \[line cut\]\n2\trow\n/);
  expect(first.text).toContain("offset 2001");
  expect((await b.read("big", { offset: 5002 })).text).toBe(`5002\tlast ${MASK}`);
  expect((await b.edit("big", "last", "first")).text).toContain("over 10 MiB");
});

test("bounds a page of long lines, and hides a key before cutting its line", async () => {
  const b = bench({ a: `${"x".repeat(1990)}${KEY}\n`.repeat(100) });
  const { text } = await b.read("a");
  expect(text).not.toContain("sk-");
  expect(text.length).toBeLessThan(63_000);
});

test("knows an image by its contents, and refuses one that providers would", async () => {
  const wide = Buffer.from(PNG);
  wide.writeUInt32BE(9000, 16);
  const b = bench({ "shot.jpg": PNG, "wide.png": wide, "pointer.png": "not an image" });
  const { images } = await b.read("shot.jpg");
  expect(images[0].mediaType).toBe("image/png");
  expect(readAttachment(images[0].id)).toEqual(PNG);
  expect((await b.read("wide.png")).text).toContain("too large");
  expect((await b.read("pointer.png")).text).toBe("1\tnot an image");
});

test("explains what it cannot show", async () => {
  const b = bench({ "dir/binary": Buffer.from([1, 0, 2, 200, 0, 0, 7]) });
  expect(await b.read("dir")).toMatchObject({ outcome: "failed", text: expect.stringContaining("is a folder") });
  expect((await b.read("dir/binary")).text).toContain("binary file");
  expect((await b.read("none")).text).toContain("does not exist");
});

test.skipIf(windows)("never waits on a pipe or a device", async () => {
  const b = bench();
  execFileSync("mkfifo", [b.path("fifo")]);
  for (const path of ["fifo", "/dev/zero"]) expect((await b.read(path)).text).toContain("not a regular file");
  expect((await b.write("fifo", "x")).text).toContain("not a regular file");
  expect((await b.call("Grep", { pattern: "x", path: "fifo" })).text).toContain("neither");
});

test.skipIf(windows)("does not follow a link that was turned after approval", async () => {
  const b = bench({ a: "a", b: "b" });
  symlinkSync("a", b.path("link"));
  const prepared = await b.prepare("Read", { file_path: "link" });
  rmSync(b.path("link"));
  symlinkSync("b", b.path("link"));
  await expect(prepared.run()).rejects.toThrow("leads elsewhere");
});

test("a file given to the model counts as read, until files are forgotten", async () => {
  const b = bench({ a: "old" });
  await viewFile(b.path("a"), {}, b.context);
  expect((await b.write("a", "new")).outcome).toBe("done");
  b.workbench.forgetFiles();
  expect((await b.write("a", "newer")).text).toContain("not read it");
  expect((await viewFile(b.path("none"), {}, b.context)).outcome).toBe("failed");
});
