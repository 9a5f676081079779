import { diffArrays } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { countLines, hunksBetween } from "../../src/system/line-diff.ts";

const lines = fc.array(fc.constantFrom(..."aaaabbcdefghijkl"), { maxLength: 60, size: "max" });
const side = (hunk, sign) =>
  hunk.lines.filter(([first]) => first === " " || first === sign).map((line) => line.slice(1));

function apply(old, hunks) {
  const patched = [...old];
  for (const hunk of hunks) {
    expect(old.slice(hunk.oldStart, hunk.oldStart + side(hunk, "-").length)).toEqual(side(hunk, "-"));
    patched.splice(hunk.newStart, side(hunk, "-").length, ...side(hunk, "+"));
  }
  return patched;
}

test("the hunks lead from the old lines to the new ones with the fewest changes", async () => {
  await fc.assert(
    fc.property(lines, lines, lines, lines, lines, (a, b, kept, c, d) => {
      const [old, now] = [
        [...a, ...kept, ...b],
        [...c, ...kept, ...d],
      ];
      const hunks = hunksBetween(old, now);
      expect(apply(old, hunks)).toEqual(now);
      const fewest = diffArrays(old, now).flatMap(({ added, value }) => (added ? value : []));
      expect(countLines(hunks).added).toBe(fewest.length);
    }),
  );
});

test("thousands of changes to a large file stay separate hunks", () => {
  const old = Array.from({ length: 40_000 }, (_, number) => `line ${number}`);
  const hunks = hunksBetween(
    old,
    old.map((line, number) => (number % 10 ? line : `${line}!`)),
  );
  expect([hunks.length, countLines(hunks)]).toEqual([4000, { added: 4000, removed: 4000 }]);
});

test("so do thousands of changes among repeated lines, as in a lock file", () => {
  const lockFile = (bump) =>
    Array.from({ length: 9000 }, (_, number) => [
      `pkg${number}`,
      `v${(number + (number % 3 ? 0 : bump)) % 20}`,
      "end",
    ]).flat();
  const hunks = hunksBetween(lockFile(0), lockFile(1));
  expect(apply(lockFile(0), hunks)).toEqual(lockFile(1));
  // A stretch that is reached after the time limit still has its landmarks, and at most two lines between them.
  expect(countLines(hunks).added).toBeLessThanOrEqual(6000);
  expect(hunks.length).toBe(3000);
});

test("the hunks lead to the new lines however those were moved", async () => {
  const text = Array.from({ length: 3000 }, (_, number) => (number % 3 ? `line ${number}` : "}"));
  const shuffled = fc.shuffledSubarray(text, { minLength: 2500 });
  await fc.assert(
    fc.property(shuffled, (now) => void expect(apply(text, hunksBetween(text, now))).toEqual(now)),
    { numRuns: 5 },
  );
});
