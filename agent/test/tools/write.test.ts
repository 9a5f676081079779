import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench, windows } from "./bench.ts";

test("creates a file only when it runs, and can then rewrite it", async () => {
  const b = bench();
  const prepared = await b.prepare("Write", { file_path: "new/a", content: "x\r\ny" });
  expect(prepared.diff).toMatchObject({ created: true, added: 2, removed: 0, hunks: [{ lines: ["+x", "+y"] }] });
  expect(existsSync(b.path("new"))).toBe(false);
  await prepared.run();
  expect(b.text("new/a")).toBe("x\r\ny");
  expect((await b.write("new/a", "z")).outcome).toBe("done");
  expect(readdirSync(b.outputFolder)).toEqual([]);
});

test("needs a read, then keeps endings, BOM and encoding", async () => {
  const b = bench({ a: Buffer.from("\ufeffone\r\ntwo\nthree\r\n", "utf16le") });
  expect((await b.write("a", "x")).text).toContain("not read it");
  await b.read("a");
  const { detail } = await b.write("a", "one\ntwo\nthree\n四\n");
  expect(b.bytes("a").toString("utf16le")).toBe("\ufeffone\r\ntwo\nthree\r\n四\r\n");
  expect(detail.diff).toMatchObject({ added: 1, removed: 0 });
});

test("the approval's diff is whole and the row's is clipped, even for a total rewrite", async () => {
  const lines = (word) => Array.from({ length: 20_000 }, (_, index) => `${word}${index}\n`).join("");
  const b = bench({ a: lines("old") });
  await b.read("a");
  const prepared = await b.prepare("Write", { file_path: "a", content: lines("new") });
  expect(prepared.diff.hunks[0].lines).toHaveLength(40_000);
  expect((await prepared.run()).detail.diff).toMatchObject({ added: 20_000, removed: 20_000, omitted: 39_600 });
  expect(b.text("a")).toBe(lines("new"));
});

test.each([
  ["changes", { a: "old" }, "Edit", { old_string: "old", new_string: "new" }],
  ["appears", {}, "Write", { content: "new" }],
])("a file that %s during approval is left alone", async (_, files, tool, input) => {
  const b = bench(files);
  const prepared = await b.prepare(tool, { file_path: "a", ...input });
  b.put("a", "old, and mine");
  await expect(prepared.run()).rejects.toThrow("nothing was written");
  expect(b.text("a")).toBe("old, and mine");
});

test("refuses a read-only file", async () => {
  const b = bench({ a: "old" });
  chmodSync(b.path("a"), 0o444);
  expect((await b.edit("a", "old", "new")).text).toContain("read-only");
});

test.skipIf(windows)("modes, symbolic links and hard links survive", async () => {
  const b = bench({ a: "old" });
  chmodSync(b.path("a"), 0o751);
  symlinkSync("a", b.path("soft"));
  symlinkSync("made/later", b.path("dangling"));
  linkSync(b.path("a"), b.path("hard"));
  await b.edit("soft", "old", "new");
  await b.write("dangling", "made");
  expect([b.text("hard"), b.text("made/later")]).toEqual(["new", "made"]);
  expect(statSync(b.path("a")).mode & 0o777).toBe(0o751);
  expect(lstatSync(b.path("soft")).isSymbolicLink()).toBe(true);
});

test.skipIf(windows)("a link that is turned during approval stops the write", async () => {
  const b = bench({ "one/a": "", "two/a": "" });
  symlinkSync("one", b.path("link"));
  const prepared = await b.prepare("Write", { file_path: "link/new", content: "x" });
  rmSync(b.path("link"));
  symlinkSync("two", b.path("link"));
  await expect(prepared.run()).rejects.toThrow("leads elsewhere");
  expect(readdirSync(b.path("two"))).toEqual(["a"]);
});

test.skipIf(windows)("a write that runs out of room leaves the old file, and no new one", () => {
  const b = bench({ a: "one\ntwo\n" });
  const limited = (name, input) => {
    const call = JSON.stringify({ name, input, cwd: b.context.cwd, outputFolder: b.outputFolder });
    const node = [process.execPath, "--import=tsx", join(import.meta.dirname, "owner.ts"), call];
    const env = { ...process.env, TSX_DISABLE_CACHE: "1" };
    return execFileSync("sh", ["-c", 'ulimit -f 8; exec "$@"', "sh", ...node], { encoding: "utf8", env });
  };
  const long = "x".repeat(20_000);
  expect(limited("Edit", { file_path: "a", old_string: "one", new_string: long })).toContain("It is unchanged");
  expect(limited("Write", { file_path: "b", content: long })).toContain("size limit");
  expect(b.text("a")).toBe("one\ntwo\n");
  expect(existsSync(b.path("b"))).toBe(false);
});
