import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { outcome, scratch } from "./scratch.ts";

vi.setConfig({ testTimeout: 60_000 });

const { shell, file } = scratch();
const runs = { seed: 7, numRuns: 400 };

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const compositions = fc.array(
  fc.constantFrom<(part: string) => string>(
    (part) => `ls && ${part}`,
    (part) => `${part} || true`,
    (part) => `ls\n${part}`,
    (part) => `${part} | wc -l`,
    (part) => `( ${part} ) 2>&1`,
    (part) => `{ ${part}; }`,
    (part) => `echo "$( ${part} )"`,
    (part) => `echo \${a:-$( ${part} )}`,
    (part) => `echo \`${part.replace(/[\\`$]/g, "\\$&")}\``,
    (part) => `cat <( ${part} )`,
    (part) => `cat <<< "$( ${part} )"`,
    (part) => `( cat <<E${part.length}\n$( ${part} )\nE${part.length}\n)`,
    (part) => `if true; then ${part}; fi`,
    (part) => `while ${part}; do ls; done`,
    (part) => `for i in 1 2; do ${part}; done`,
    (part) => `case a in a) ${part};; esac`,
    (part) => `bash -c ${quoted(part)}`,
    (part) => `timeout 5 env sh -c ${quoted(part)}`,
    (part) => `eval ${quoted(part)}`,
  ),
  { maxLength: 5 },
);
const composed = (...parts: string[]) =>
  fc
    .tuple(fc.constantFrom(...parts), compositions)
    .map(([part, wraps]) => wraps.reduce((text, wrap) => wrap(text), part));

test("a denied part is denied in any composition", () =>
  fc.assert(
    fc.property(composed("rm x", "/bin/rm -f x", "cat .env", "head alias", "echo a > b.txt"), async (command) => {
      const deny = ["Bash(rm *)", "Read(.env)", "Edit(b.txt)"];
      expect(outcome(await shell(command, { mode: "bypassPermissions", allow: ["Bash"], deny }))).toBe("deny");
    }),
    runs,
  ));

test("an unapproved part is never allowed in any composition", () =>
  fc.assert(
    fc.property(composed("touch x", "ls > x", "cat out/more.txt", "sort -o x a.txt"), async (command) => {
      const allow = ["Bash(echo *)", "Bash(cat *)", "Bash(ls *)"];
      expect((await shell(command, { mode: "acceptEdits", allow })).decision).toBe("ask");
    }),
    runs,
  ));

const samples = composed(
  "npm test",
  "rm 'a  b'",
  "A=1 make >> log",
  "cat ../outside/*",
  "sed -n 1p {a,b}.txt",
  "cd src; tee ~/x",
);
const mutated = fc
  .tuple(
    samples,
    fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ..."'\"`$(){}[]<>|&;*?~\\%#=!,-/ \n\0é")), {
      maxLength: 4,
    }),
  )
  .map(([command, edits]) =>
    edits.reduce(
      (text, [at, cut, added]) =>
        text.slice(0, at % (text.length + 1)) + added + text.slice((at % (text.length + 1)) + cut),
      command,
    ),
  );

test("damaged commands get a verdict, and the rules on offer admit their call", () =>
  fc.assert(
    fc.property(mutated, async (command) => {
      const verdict = await shell(command);
      if (verdict.decision !== "ask" || verdict.rules.length === 0) return;
      expect(outcome(await shell(command, { allow: verdict.rules }))).toBe("allow");
    }),
    { ...runs, numRuns: 2000 },
  ));

test("damaged rules get a verdict", () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."ab/.*?[]{},()!\\\"'~>:| +^$-") }), async (pattern) => {
      const rules = [`Read(${pattern})`, `Bash(${pattern})`];
      await shell("cat src/a > b", { allow: rules, deny: rules });
    }),
    { ...runs, numRuns: 2000 },
  ));

test.each([
  ["length", `echo ${"a".repeat(200_000)}`],
  ["substitutions", `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`],
  ["wrappers", `${"env ".repeat(20_000)}ls`],
  ["evals", `${"eval ".repeat(15_000)}ls`],
  ["parts", "ls;".repeat(30_000)],
  ["braces", `ls ${"{a,b}".repeat(5000)}`],
  ["loops", `${[..."abcdefghijkl"].map((name) => `for ${name} in 1 2 3 4 5 6; do `).join("")}ls${"; done".repeat(12)}`],
  ["folders", Array.from({ length: 50 }, (_, index) => `cd d${index}`).join(";")],
  ["globs", `ls ${"*/../".repeat(40)}*`],
])("too many %s ask", async (_, command) => {
  expect(outcome(await shell(command))).toBe("unparsed");
});

test("patterns that make backtracking explode are answered", async () => {
  const stars = `${"*a".repeat(200)}b`;
  expect(
    outcome(await shell(`make ${"a".repeat(50_000)}`, { allow: [`Bash(${stars})`], deny: [`Bash(${stars})`] })),
  ).toBe("command");
  expect(outcome(await shell(`ls ${stars}`))).toBe("allow");
  expect(outcome(await shell(`sed '/${"[^a]".repeat(5000)}' a.txt`))).toBe("command");
  expect(outcome(await file("Read", `project/${"a/".repeat(500)}a`, { deny: [`Read(${"**/a/".repeat(100)}b)`] }))).toBe(
    "allow",
  );
});
