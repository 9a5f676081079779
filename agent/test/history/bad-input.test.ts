import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Catalog } from "../../src/history/catalog.ts";
import { search } from "../../src/history/search/search.ts";
import { records } from "../../src/history/storage/json-files.ts";
import { database, emptyHomes, foundIds, inHome, listed, outline, reportOf, write } from "./home.ts";
import { claude, claudeLog, claudePath, codex, codexLog, codexPath, jsonl } from "./records.ts";

emptyHomes();

const good = claudeLog("/work", "Hello", "Hi");
const reasons = async (source) => (await reportOf(source)).examples.map(({ reason }) => reason).sort();

test("bad files are counted, and the rest is listed", async () => {
  write({
    [claudePath("good")]: good,
    [claudePath("cut")]: good.slice(0, -20),
    [claudePath("empty")]: "",
    [claudePath("binary")]: Buffer.from([0, 255, 10, 254, 123]),
    [claudePath("other")]: jsonl({ kind: "new" }),
    [`${codexPath("packed")}.zst`]: "not zstd",
  });
  mkdirSync(inHome(claudePath("folder")));
  expect(await reportOf("claude-code")).toMatchObject({ listed: 2, skipped: 4 });
  expect(await reasons("claude-code")).toEqual(["empty", "unknownFormat", "unknownFormat", "unreadable"]);
  expect(await reasons("codex")).toEqual(["unknownFormat"]);
  expect((await foundIds("hello")).sort()).toEqual(["cut", "good"]);
});

test("a cut or damaged line is counted, and costs only itself", async () => {
  const lines = claudeLog("/work", "One", "Two", "Three").split("\n");
  write({
    [claudePath("a")]: [lines[0], lines[1].slice(0, 40), lines[2]].join("\n"),
    [claudePath("b")]: good.slice(0, -20),
  });
  expect(await outline("claude-code", "a")).toEqual(["user: One", "user: Three"]);
  expect(await reportOf("claude-code")).toMatchObject({ listed: 2, partial: 2 });
});

test.skipIf(process.platform === "win32")("links in circles lead nowhere", async () => {
  write({ [claudePath("good")]: good });
  symlinkSync("loop.jsonl", inHome(claudePath("loop")));
  symlinkSync(".", inHome(".claude/projects/-work/again"));
  symlinkSync("-work", inHome(".claude/projects/twin"));
  expect(await reportOf("claude-code")).toMatchObject({ listed: 1, hidden: 1, skipped: 2 });
  expect(await foundIds("hello")).toEqual(["good"]);
});

test.skipIf(!process.getuid?.())("a file is listed again once it may be read", async () => {
  write({ [claudePath("a")]: good });
  const catalog = new Catalog();
  chmodSync(inHome(claudePath("a")), 0);
  expect((await catalog.scan()).entries).toHaveLength(0);
  chmodSync(inHome(claudePath("a")), 0o600);
  expect((await catalog.scan()).entries).toHaveLength(1);
});

test("a locked, foreign or broken database is named", async () => {
  const locked = database(".hermes/state.db", { sessions: [{ id: "a" }] });
  locked.exec("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE");
  database(".hermes/profiles/new/state.db", { chats: [{ id: "a" }] });
  write({ ".hermes/profiles/text/state.db": "This is no database, however long it goes on. ".repeat(10) });
  expect(await reasons("hermes")).toEqual(["locked", "unknownFormat", "unknownFormat"]);
});

test("a database at rest is read with no file appearing beside it", async () => {
  const folder = ".hermes/profiles/50% #1";
  const tables = { sessions: [{ id: "a", title: "Kept" }], messages: [{ session_id: "a", timestamp: 1 }] };
  database("live.db", tables).exec("PRAGMA wal_checkpoint(TRUNCATE)");
  write({ [`${folder}/state.db`]: readFileSync(inHome("live.db")) });
  expect(await listed()).toMatchObject([{ title: "Kept" }]);
  expect(readdirSync(inHome(folder))).toEqual(["state.db"]);
});

test.skipIf(process.platform === "win32")("a file of 2 GB is read at both ends", async () => {
  const path = inHome(claudePath("huge"));
  write({ [claudePath("huge")]: good });
  truncateSync(path, 2 ** 31 + 1);
  appendFileSync(path, `\n${jsonl(claude.user("The end", { uuid: "last", parentUuid: "lost" }))}`);
  expect(await reportOf("claude-code")).toMatchObject({ listed: 1, partial: 1 });
  expect(await outline("claude-code", "huge")).toEqual(["user: Hello", "text: Hi", "user: The end"]);
  const found = [];
  expect(await search({ query: "the end" }, (hit) => found.push(hit.id))).toMatchObject({ incomplete: true });
  expect(found).toEqual(["huge"]);
});

test.each(["-p", "--resume", "--yolo", "a b", "a;b", "$(a)", "a&b", "%a%", "a\nb", "`a`"])(
  "the id %j is never offered as a command",
  async (id) => {
    write({ [codexPath("a")]: codexLog({ id }, codex.user("Hi")) });
    expect(await listed()).toMatchObject([{ id, resume: null }]);
  },
);

test("a slow first scan hands over its sessions as it goes", async () => {
  write({ [claudePath("a")]: good, [claudePath("b")]: good });
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => ++now * 100);
  const steps = [];
  await new Catalog().scan({ onProgress: (sessions, done, total) => steps.push([sessions.length, done, total]) });
  clock.mockRestore();
  expect(steps).toEqual([
    [0, 0, 2],
    [1, 1, 2],
  ]);
});

test("the cache holds no message, notices a rewrite, forgets a deletion and may be damaged", async () => {
  const titles = async () => {
    const catalog = new Catalog();
    const { entries } = await catalog.scan();
    catalog.save();
    return entries.map(({ session }) => session.title);
  };
  const cache = ".wave/deck/history/claude-code.json";
  write({ [claudePath("a")]: claudeLog("/work", "First", "A private reply"), [cache]: "{" });
  expect(await titles()).toEqual(["First"]);
  expect(readFileSync(inHome(cache), "utf8")).not.toContain("private");
  write({ [claudePath("a")]: claudeLog("/work", "Second") });
  expect(await titles()).toEqual(["Second"]);
  rmSync(inHome(claudePath("a")));
  expect(await titles()).toEqual([]);
  expect(readFileSync(inHome(cache), "utf8")).not.toContain("Second");
});

test("lines of any length come back whole, with either line ending and a byte order mark", async () => {
  const record = fc.record({
    text: fc.string({ unit: "grapheme" }),
    pad: fc.nat(300_000).map((length) => "é".repeat(length)),
  });
  const file = fc.tuple(
    fc.array(record, { maxLength: 4 }),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\ufeff"),
  );
  await fc.assert(
    fc.property(file, ([written, ending, mark]) => {
      write({ "a.jsonl": mark + written.map((each) => JSON.stringify(each)).join(ending) });
      const damage = { partial: false };
      expect([[...records(inHome("a.jsonl"), damage)], damage.partial]).toEqual([written, false]);
    }),
    { numRuns: 25 },
  );
});

test("a field of the wrong kind never makes a conversation unreadable", async () => {
  const logs = {
    [claudePath("a")]: claudeLog(
      "/w",
      "One",
      claude.call("t", "Edit", { file_path: "a" }),
      claude.result("t", "x"),
      "Two",
    ),
    [codexPath("a")]: codexLog(
      { id: "a" },
      codex.user("One"),
      codex.response({ type: "function_call", name: "shell" }),
    ),
  };
  const spoil = (log, nth, value) => {
    let seen = 0;
    const lines = log.trim().split("\n");
    return jsonl(...lines.map((line) => JSON.parse(line, (_, each) => (seen++ === nth ? value : each))));
  };
  await fc.assert(
    fc.property(fc.nat(70), fc.jsonValue({ maxDepth: 2 }), async (nth, value) => {
      write(Object.fromEntries(Object.entries(logs).map(([path, log]) => [path, spoil(log, nth, value)])));
      const { entries, reports } = await new Catalog().scan({ sources: ["claude-code", "codex"] });
      expect(reports.flatMap(({ examples }) => examples).filter(({ reason }) => reason === "unreadable")).toEqual([]);
      for (const { session } of entries) await outline(session.source, session.id);
    }),
    { numRuns: 200 },
  );
});
