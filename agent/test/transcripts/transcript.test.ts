import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extendContext } from "../../src/transcripts/context.ts";
import { stampNow } from "../../src/transcripts/entries.ts";
import { LONGEST_LINE, linesBackward } from "../../src/transcripts/lines.ts";
import { noUsage } from "../../src/transcripts/state.ts";
import { Transcript } from "../../src/transcripts/transcript.ts";

const origin = { provider: "p", api: "openai-chat", model: "m" };
const user = (text) => ({ type: "user", ...stampNow(), prompt: { text } });

const words = fc.oneof(
  { weight: 9, arbitrary: fc.string({ unit: "binary" }) },
  { weight: 1, arbitrary: fc.nat(40_000).map((length) => "长\n".repeat(length)) },
);

const step = fc.oneof(
  words.map((text) => () => [user(text)]),
  fc.tuple(words, fc.nat(3)).map(([text, calls]) => () => {
    const stamp = stampNow();
    const blocks = Array.from({ length: calls }, () => ({
      type: "toolCall",
      id: "same",
      name: "Read",
      arguments: "{}",
    }));
    const results = blocks.map((_, index) => ({
      type: "result",
      ...stampNow(`${stamp.id}:${index}`),
      outcome: "done",
      text,
    }));
    const usage = { ...noUsage, input: text.length };
    return [
      { type: "assistant", ...stamp, origin, blocks: [...blocks, { type: "text", text }], usage, stop: "end" },
      ...results.reverse(),
    ];
  }),
  fc.constant(() => [{ type: "clear", ...stampNow() }]),
  fc.nat().map((seed) => (context) => {
    const kept = seed % (context.entries.length + 1);
    return [
      {
        type: "compaction",
        ...stampNow(),
        summary: "s",
        requests: [],
        kept,
        tokensBefore: 2,
        tokensAfter: 1,
        usage: noUsage,
      },
    ];
  }),
);

async function write(steps) {
  const transcript = Transcript.create(randomUUID(), "/project", {});
  const context = { entries: [] };
  transcript.onEntry = (entry) => extendContext(context, entry);
  await transcript.lock();
  await transcript.append(user("first"));
  for (const [index, entriesFor] of steps.entries()) {
    await transcript.append(...entriesFor(context));
    if (index % 5 === 4) await transcript.saveState(() => ({ turnOpen: false }));
  }
  await transcript.unlock();
  return { transcript, context };
}

function allRows(transcript, count) {
  const rows = [];
  for (let cursor: string | undefined; cursor !== null;) {
    const page = transcript.page(count, cursor);
    rows.unshift(...page.data);
    cursor = page.nextCursor;
  }
  return rows;
}

const steps = fc.array(step, { maxLength: 20, size: "max" });

test("what is read back equals what the writer held, in pages of any size", () =>
  fc.assert(
    fc.property(steps, fc.integer({ min: 1, max: 9 }), async (written, count) => {
      const { transcript, context } = await write(written);
      const reopened = Transcript.open(transcript.id);
      expect(reopened.state).toEqual(transcript.state);
      expect(reopened.context()).toEqual(context);
      const rows = allRows(reopened, count);
      expect(rows).toEqual(allRows(reopened, 500));
      expect(rows.filter((row) => row.type === "tool" && row.status !== "done")).toEqual([]);
    }),
    { numRuns: 40 },
  ));

test("cut at any byte, a transcript keeps its whole lines and takes new ones", () =>
  fc.assert(
    fc.property(steps, fc.nat(), async (written, seed) => {
      const { id, path } = (await write(written)).transcript;
      const bytes = readFileSync(path);
      const header = bytes.indexOf("\n");
      const cut = header + (seed % (bytes.length - header));
      truncateSync(path, cut);
      const transcript = Transcript.open(id);
      const before = allRows(transcript, 500);
      await transcript.lock();
      await transcript.append(user("next"));
      await transcript.unlock();
      const after = allRows(Transcript.open(id), 500);
      expect(after.slice(0, -1)).toEqual(
        before.map((row) => (row.status === "pending" ? { ...row, status: "interrupted" } : row)),
      );
      expect(after.at(-1)).toMatchObject({ prompt: { text: "next" } });
      const whole = bytes.lastIndexOf("\n", cut) + 1;
      expect(readFileSync(path).subarray(0, whole).equals(bytes.subarray(0, whole))).toBe(true);
    }),
    { numRuns: 40 },
  ));

test("lines read backward are the file's lines", () =>
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.nat(3), fc.integer({ min: 65_530, max: 65_540 })), { minLength: 2 }),
      (lengths) => {
        const lines = lengths.map((length, index) => String(index % 10).repeat(length));
        const path = `${process.env.HOME}/lines`;
        writeFileSync(path, lines.join("\n"));
        expect([...linesBackward(path, lines.join("\n").length)].map(({ text }) => text).reverse()).toEqual(lines);
      },
    ),
  ));

test("a file saved with a byte order mark, CRLF and blank lines reads the same", async () => {
  const { transcript } = await write([() => [user("second")]]);
  const rows = allRows(transcript, 9);
  writeFileSync(transcript.path, `\uFEFF${readFileSync(transcript.path, "utf8").replaceAll("\n", "\r\n\r\n")}`);
  expect(allRows(Transcript.open(transcript.id), 9)).toEqual(rows);
});

test("a 16 MB line loads, and one past the limit is reported without being held", async () => {
  const { transcript } = await write([() => [user("x".repeat(16_000_000))]]);
  truncateSync(transcript.path, readFileSync(transcript.path).length + LONGEST_LINE + 1);
  appendFileSync(transcript.path, `\n${JSON.stringify(user("last"))}\n`);
  const rows = allRows(Transcript.open(transcript.id), 9);
  expect(rows.map((row) => row.problem?.code ?? row.prompt.text.length)).toEqual([5, 16_000_000, "damaged", 4]);
});

test("there is one writer at a time, and a write that the lock did not stop is noticed", async () => {
  const { transcript } = await write([]);
  const other = Transcript.open(transcript.id);
  await transcript.lock();
  await expect(other.lock()).rejects.toMatchObject({ code: "locked" });
  appendFileSync(transcript.path, `${JSON.stringify(user("intruder"))}\n`);
  await expect(transcript.append(user("mine"))).rejects.toThrow(/another program/);
  await transcript.unlock();
  expect(await other.lock()).toBe(true);
  await other.unlock();
});
