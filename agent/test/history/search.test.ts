import { readFileSync, utimesSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Catalog } from "../../src/history/catalog.ts";
import { search } from "../../src/history/search/search.ts";
import { emptyHomes, foundIds, hits, inHome, write } from "./home.ts";
import { claude, claudeLog, claudePath, codex, codexLog, codexPath } from "./records.ts";

emptyHomes();

const asciiOnly = (json) =>
  json.replace(/[^\n -~]|[<>&]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

test.each([
  ['say "hi" at C:\\new\\tab', '"HI" at c:\\new\\t'],
  ["Ошибка ΣΊΣΥΦΟΣ", "ошибка σίσυφος"],
  ["ο σίσυφος", "ΣΊΣΥΦΟΣ"],
  ["修复结算 🚀", "结算 🚀"],
  ["line one\n\t  line two", "one line"],
  ["cafe\u0301", "CAFÉ"],
  ["a.*b (c) [d] <e> & -f", "(c) [d] <e> & -f"],
])("%j is found by %j, however it is escaped", async (text, query) => {
  write({ [claudePath("raw")]: claudeLog("/w", text), [claudePath("escaped")]: asciiOnly(claudeLog("/w", text)) });
  expect((await foundIds(query)).sort()).toEqual(["escaped", "raw"]);
});

test("any piece of any message is found", async () => {
  const piece = fc.string({
    unit: fc.oneof(fc.string({ unit: "binary", minLength: 1, maxLength: 1 }), fc.constantFrom(...'"\\/ \n\0a{$')),
  });
  await fc.assert(
    fc.property(
      piece,
      piece.filter((text) => text.trim() !== ""),
      async (before, query) => {
        write({ [claudePath("a")]: claudeLog("/w", "Hi", `${before}${query}.`) });
        expect(await foundIds(query)).toEqual(["a"]);
      },
    ),
    { numRuns: 60 },
  );
});

test("only what was said matches, also behind a great many lines of boilerplate", async () => {
  const boilerplate = Array.from({ length: 150 }, () => ({ type: "api-request", text: "needle" }));
  const unspoken = [
    claude.assistant([{ type: "thinking", thinking: "needle" }]),
    claude.call("t", "Bash", { command: "needle" }),
    claude.result("t", "needle"),
  ];
  write({
    [claudePath("tools")]: claudeLog("/needle", "Hi", ...unspoken),
    [claudePath("late")]: claudeLog("/w", ...boilerplate, "A needle"),
  });
  expect(await foundIds("needle")).toEqual(["late"]);
  expect(await foundIds("n.edle")).toEqual([]);
});

test("a known key is in no title, snippet or cache", async () => {
  vi.stubEnv("WAVE_API_KEY", "sk-0123456789").useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  write({ [claudePath("a")]: claudeLog("/w", "Try sk-0123456789 now") });
  expect(await hits("try")).toMatchObject([
    { title: "Try [key hidden] now", snippets: [{ after: " [key hidden] now" }] },
  ]);
  expect(await hits("sk-01")).toEqual([]);

  write({
    [codexPath("b")]: codexLog({ id: "b" }, codex.user("Hi")),
    ".codex/session_index.jsonl": { id: "b", thread_name: "Rotate sk-0123456789" },
  });
  const catalog = new Catalog();
  await catalog.scan();
  catalog.save();
  expect(readFileSync(inHome(".wave/deck/history/codex.json"), "utf8")).not.toContain("sk-01");
  vi.useRealTimers();
});

test("the colour codes of a pasted log are in no title or snippet", async () => {
  write({ [claudePath("a")]: claudeLog("/w", "\x1b[31mFAIL\x1b[0m cart") });
  expect(await hits("cart")).toMatchObject([{ title: "FAIL cart", snippets: [{ before: "FAIL " }] }]);
});

test("a hit has the first three messages, each cut around the match", async () => {
  write({
    [claudePath("a")]: claudeLog(
      "/w",
      "Hi",
      `${"a".repeat(99)} Needle\n${"b".repeat(200)}`,
      "needle",
      "needle",
      "needle",
    ),
  });
  const [{ snippets }] = await hits("needle");
  expect(snippets.map(({ itemId, role }) => `${itemId} ${role}`)).toEqual(["1 assistant", "2 user", "3 assistant"]);
  expect(snippets[0]).toMatchObject({ before: `…${"a".repeat(39)} `, match: "Needle", after: ` ${"b".repeat(99)}…` });
});

test("hits come newest first over many batches, and can be limited, restricted and cancelled", async () => {
  const ids = Array.from({ length: 400 }, (_, index) => `s${index}`);
  for (const [index, id] of ids.entries()) {
    const path = index % 2 ? codexPath(id) : claudePath(id);
    write({ [path]: index % 2 ? codexLog({ id }, codex.user("needle")) : claudeLog("/w", "needle") });
    utimesSync(inHome(path), 1e9 - index, 1e9 - index);
  }
  expect(await foundIds("needle")).toEqual(ids);
  expect(await foundIds("needle", { sources: ["codex"], sessionIds: ["s2", "s3"] })).toEqual(["s3"]);
  expect(await search({ query: "needle", limit: 399 }, () => {})).toEqual({ more: true, incomplete: false });
  expect(await search({ query: "needle", limit: 400 }, () => {})).toEqual({ more: false, incomplete: false });

  const cancel = new AbortController();
  let count = 0;
  await expect(search({ query: "needle" }, () => cancel.abort(count++), cancel.signal)).rejects.toBeDefined();
  expect(count).toBe(1);
});
