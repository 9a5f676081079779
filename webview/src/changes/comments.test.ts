import { expect, test } from "vitest";
import { toChunks } from "../diff/chunks.ts";
import { spotOf, toComment } from "./comments.ts";

test("a removed line is placed where it would stand in the file as it is now", () => {
  const diff = { hunks: [{ oldStart: 10, newStart: 20, lines: [" a", "+b", " c", "-d", "+e", "-f"] }] };
  const spots = toChunks(diff).flatMap(({ lines }) => lines.map((line) => spotOf(diff, line)));
  expect(spots.slice(2)).toEqual([{ line: 22 }, { line: 23, removed: "d" }, { line: 23 }, { line: 23, removed: "f" }]);
});

test("a comment on a deleted file quotes the line and attaches nothing", () => {
  expect(toComment("a.ts", false, { line: 1, removed: "  run();" }, "Why?")).toMatchObject({
    text: "a.ts (− `run();`) Why?",
    files: [],
  });
});
