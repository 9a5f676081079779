import { readFileSync, rmSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MASK, Secrets } from "../../src/system/secrets.ts";
import { KEPT, Output } from "../../src/tools/shell/output.ts";
import { bench, KEY } from "./bench.ts";

const shownAs = new Map([
  ["a", "a"],
  ["\n.", "\n."],
  ["😀", "😀"],
  [KEY, MASK],
  [`${KEY.slice(0, 5)}\x1b[1m${KEY.slice(5)}`, MASK],
  ["\x1b[38;5;1mred\x1b(B", "red"],
  ["\x1b]0;a title\x07", ""],
  ["\x1b]8;;file:///a\x1b\\link", "link"],
]);

test("however output is split, its ends are shown clean and the file holds all of it", async () => {
  const path = bench().path("out.log");
  const parts = fc.array(fc.constantFrom(...shownAs.keys()), { minLength: 1 });
  await fc.assert(
    fc.property(parts, fc.constantFrom(1, 3, 2500), fc.integer({ min: 1, max: 300 }), (units, times, size) => {
      rmSync(path, { force: true });
      const raw = [...units.join("").repeat(times)];
      const clean = units
        .map((unit) => shownAs.get(unit))
        .join("")
        .repeat(times);
      const output = new Output(path, new Secrets([KEY]));
      const step = times > 3 ? size + 500 : (size % 9) + 1;
      for (let at = 0; at < raw.length; at += step) output.push(raw.slice(at, at + step).join(""));
      output.end();
      const text = output.take();
      if (clean.length <= 2 * KEPT) return void expect(text).toBe(clean);
      const [, head, left, tail] = /^(.*)\n\[(\d+) characters left out[^\n]*\]\n(.*)$/s.exec(text);
      expect(head + clean.substr(head.length, Number(left)) + tail).toBe(clean);
      expect(text).not.toMatch(/\p{Surrogate}/u);
      expect(readFileSync(path, "utf8")).toBe(clean);
    }),
  );
});

test("says when the file holds only the start, or could not be written", () => {
  const b = bench({ plain: "" });
  const [full, failing] = ["out.log", "plain/out.log"].map((name) => new Output(b.path(name), new Secrets([])));
  for (let count = 0; count < 65; count++) full.push("x".repeat(2 ** 20));
  failing.push("x".repeat(40_000));
  expect(full.take()).toContain("The first 64 MiB");
  expect(statSync(b.path("out.log")).size).toBe(64 * 2 ** 20);
  expect(failing.take()).toContain("They were not kept");
});
