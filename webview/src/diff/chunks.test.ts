import { expect, test } from "vitest";
import { toChunks } from "./chunks.ts";

test("lines are numbered on their own side", () => {
  const [chunk] = toChunks({ hunks: [{ oldStart: 10, newStart: 20, lines: [" a\r", "-b", "+c\rd", " e"] }] });
  expect(chunk?.lines).toEqual([
    { kind: "context", number: 20, text: "a" },
    { kind: "removed", number: 11, text: "b" },
    { kind: "added", number: 21, text: "c\rd" },
    { kind: "context", number: 22, text: "e" },
  ]);
});

test("long hunks are split, gaps are marked, and a limit holds across hunks", () => {
  const hunks = [1, 500].map((start) => ({ oldStart: start, newStart: start, lines: Array(70).fill("+x") }));
  const shape = (most?: number) =>
    toChunks({ hunks }, most).map(({ lines, afterGap }) => `${lines.length} ${afterGap}`);
  expect(shape()).toEqual(["60 false", "10 false", "60 true", "10 false"]);
  expect(shape(75)).toEqual(["60 false", "10 false", "5 true"]);
});
