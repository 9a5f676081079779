import { diffArrays } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { countLines, hunksBetween } from "../../src/system/line-diff.ts";

const lines = fc.array(fc.constantFrom(..."aaaabbcdefghijkl"), { maxLength: 60, size: "max" });
const side = (hunk, sign) => hunk.lines.filter(([first]) => first === " " || first === sign).map((line) => line[1]);

test("the hunks lead from the old lines to the new ones with the fewest changes", async () => {
  await fc.assert(
    fc.property(lines, lines, lines, lines, lines, (a, b, kept, c, d) => {
      const [old, now] = [
        [...a, ...kept, ...b],
        [...c, ...kept, ...d],
      ];
      const hunks = hunksBetween(old, now);
      const patched = [...old];
      for (const hunk of hunks) {
        expect(old.slice(hunk.oldStart, hunk.oldStart + side(hunk, "-").length)).toEqual(side(hunk, "-"));
        patched.splice(hunk.newStart, side(hunk, "-").length, ...side(hunk, "+"));
      }
      expect(patched).toEqual(now);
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
