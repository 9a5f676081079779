import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listFiles } from "../../src/system/ripgrep.ts";
import { bench, KEY, windows } from "./bench.ts";

const project = {
  ".gitignore": "build\n*.gen.ts\n",
  ".git/config": "needle\n",
  ".hidden/a.ts": "needle\n",
  "build/out.ts": "needle\n",
  "src/b.ts": "before\r\nNeedle\r\nneedle\r\nafter\r\n",
  "src/c.gen.ts": "needle\n",
  "top.py": "needle --flag\n",
};

const searcher = (b, name) => async (input) => (await b.call(name, input)).text;

test("Grep's modes and options", async () => {
  const grep = searcher(bench(project), "Grep");
  const content = { output_mode: "content", path: "src" };
  expect(await grep({ pattern: "needle" })).toBe(".hidden/a.ts\nsrc/b.ts\ntop.py");
  expect(await grep({ pattern: "needle", glob: "*.ts" })).toBe(".hidden/a.ts\nsrc/b.ts");
  expect(await grep({ pattern: "needle", glob: "!*.ts" })).toBe("top.py");
  expect(await grep({ pattern: "needle", type: "py" })).toBe("top.py");
  expect(await grep({ pattern: "needle", path: "build" })).toBe("build/out.ts");
  expect(await grep({ pattern: "needle", path: "top.py" })).toBe("top.py");
  expect(await grep({ pattern: "needle", path: "src", output_mode: "count", "-i": true })).toBe("src/b.ts:2");
  expect(await grep({ ...content, pattern: "^needle$", "-C": 1, "-B": 0 })).toBe("src/b.ts:3:needle\nsrc/b.ts-4-after");
  expect(await grep({ ...content, pattern: "before.*Needle", multiline: true })).toBe(
    "src/b.ts:1:before\nsrc/b.ts:2:Needle",
  );
  expect(await grep({ pattern: "absent" })).toBe("No matches.");
});

test("Glob and the file list honour ignore rules, whatever the pattern", async () => {
  const b = bench(project);
  const glob = searcher(b, "Glob");
  const all = [".gitignore", ".hidden/a.ts", "src/b.ts", "top.py"];
  expect(await listFiles(b.context.cwd, b.stop.signal)).toEqual(all);
  expect(await glob({ pattern: "**/*" })).toBe(all.join("\n"));
  expect(await glob({ pattern: "./*" })).toBe(".gitignore\ntop.py");
  expect(await glob({ pattern: "*.{ts,tsx}", path: "src" })).toBe("src/b.ts");
  expect(await glob({ pattern: `${b.context.cwd.replaceAll("\\", "/")}/src/*.ts` })).toBe("src/b.ts");
  expect(await glob({ pattern: "../*" })).toContain("No files match");
});

test("ignore files apply without a repository, but not from above one", async () => {
  const [plain, repository] = [bench({ ".gitignore": "a", a: "" }), bench({ ".git/HEAD": "", a: "" })];
  writeFileSync(join(repository.root, ".gitignore"), "*");
  expect(await listFiles(plain.context.cwd, plain.stop.signal)).toEqual([".gitignore"]);
  expect(await listFiles(repository.context.cwd, repository.stop.signal)).toEqual(["a"]);
});

test("patterns and paths never become options, and the user's configuration is ignored", async () => {
  const b = bench({ "--version": "--files\n", "-": "--files\n", config: "--invert-match\n" });
  vi.stubEnv("RIPGREP_CONFIG_PATH", b.path("config"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const grep = searcher(b, "Grep");
  expect(await grep({ pattern: "--files", output_mode: "content" })).toBe("./-:1:--files\n--version:1:--files");
  expect(await grep({ pattern: "--files", path: "--version" })).toBe("--version");
});

test("nothing of a denied file shows", async () => {
  const b = bench(
    { "a.env": "needle secret\n", b: "needle\n" },
    { hiddenFiles: () => (path) => path.endsWith(".env") },
  );
  for (const output_mode of ["files_with_matches", "content", "count"]) {
    expect((await b.call("Grep", { pattern: "needle", output_mode, head_limit: 1 })).text).toMatch(
      /^b(:1(:needle)?)?$/,
    );
    expect((await b.call("Grep", { pattern: "needle", output_mode, path: "a.env" })).text).toBe("No matches.");
  }
  expect((await b.call("Glob", { pattern: "*" })).text).toBe("b");
});

test.skipIf(windows)("links are not followed", async () => {
  const [b, outside] = [bench(), bench({ a: "needle" })];
  symlinkSync(outside.context.cwd, b.path("folder"));
  symlinkSync(outside.path("a"), b.path("file"));
  expect((await b.call("Grep", { pattern: "needle" })).text).toBe("No matches.");
  expect((await b.call("Glob", { pattern: "**" })).detail.count).toBe(0);
});

test("output is ordered, bounded and masked before it is cut", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `f${String(index).padStart(3, "0")}`);
  const b = bench({ ...Object.fromEntries(names.map((name) => [name, "hit\n"])), long: `${"x".repeat(585)}${KEY}\n` });
  const lines = (await b.call("Grep", { pattern: "hit", output_mode: "content" })).text.split("\n");
  expect(lines).toEqual([...names.slice(0, 250).map((name) => `${name}:1:hit`), expect.stringContaining("Cut after")]);
  const { text } = await b.call("Grep", { pattern: "xxx", output_mode: "content" });
  expect(text).toContain("[line cut]");
  expect(text).not.toContain("sk-");
});

test("explains bad input, and stops", async () => {
  const b = bench(project);
  const grep = searcher(b, "Grep");
  expect(await grep({ pattern: "call(" })).toMatch(/unclosed group.*backslash/s);
  expect(await grep({ pattern: "a\\nb" })).toContain("multiline");
  expect(await grep({ pattern: "a", type: "nonsense" })).toContain("unrecognized file type");
  expect(await grep({ pattern: "a", path: "none" })).toContain("does not exist");
  b.stop.abort();
  expect((await b.call("Grep", { pattern: "a" })).outcome).toBe("interrupted");
});
