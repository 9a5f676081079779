import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { MarkdownFile } from "../src/extensions/markdown/front-matter.ts";
import { fill, wordsOf } from "../src/extensions/markdown/template.ts";

const parse = (head, dialect = "claude") => new MarkdownFile(`---\n${head}\n---\nBody`, dialect);
const filled = (body, typed, more = {}) =>
  fill({ body, path: "/s/SKILL.md", dialect: "claude", argumentNames: [], ...more }, typed, {
    sessionId: "id",
    cwd: "/",
  });

test.each([
  ["description: Use when: tests fail", "Use when: tests fail"],
  ["Description:no space", "no space"],
  ['description: "Quoted" and more', '"Quoted" and more'],
  ["description: [draft]", "[draft]"],
  ["description: *very* good", "*very* good"],
  ["description: |\n  One: a\n  Two\nmodel: x", "One: a\nTwo"],
  ["# note\n  description: indented\n  model: x", "indented"],
  ["description: cut # here", "cut"],
])("the field %j is read", (head, description) => {
  expect(parse(head).text("description")).toBe(description);
});

test("Wave's descriptions keep a #", () => {
  expect(parse("description: Fix bug #12", "wave").text("description")).toBe("Fix bug #12");
});

test.each([
  "Read, Bash(git add:*), Bash(a, b)",
  "Read Bash(git add:*) Bash(a, b)",
  "[Read, Bash(git add:*), 'Bash(a, b)']",
  "[Read, Bash(git add:*), Bash(a, b)]",
  '\n  - Read\n  - "Bash(git add:*)"\n  - Bash(a, b)',
  "\n- Read # why\n- Bash(git add:*)\n- Bash(a, b)",
])("the list %j is read", (list) => {
  expect(parse(`allowed_tools: ${list}`).list("allowed-tools")).toEqual(["Read", "Bash(git add:*)", "Bash(a, b)"]);
});

test("an empty list is not a missing one, and a flag is never guessed", () => {
  expect([parse("tools: []").list("tools"), parse("tools:").list("tools")]).toEqual([[], undefined]);
  expect(() => parse("user-invocable: maybe").flag("user-invocable")).toThrow("must be true or false");
});

test("a field with a structure has to be valid YAML", () => {
  expect(parse("hooks:\n  Stop:\n    - timeout: 5\nmodel: x").mapping("hooks")).toEqual({ Stop: [{ timeout: 5 }] });
  expect(() => parse("hooks:\n  Stop: [").mapping("hooks")).toThrow("hooks is not valid YAML");
  expect(() => parse("hooks: none").mapping("hooks")).toThrow("hooks");
});

test("what YAML writes is read back, also with a BOM and CRLF", () =>
  fc.assert(
    fc.property(fc.array(fc.string(), { maxLength: 4 }), fc.boolean(), (lines, windows) => {
      const description = lines.join("\n");
      const text = `---\n${stringify({ description, model: "m" })}---\nBody\n`;
      const file = new MarkdownFile(windows ? `\ufeff${text.replaceAll("\n", "\r\n")}` : text, "claude");
      expect([file.text("description"), file.text("model"), file.body]).toEqual([
        description.trim() || undefined,
        "m",
        "Body",
      ]);
    }),
    { numRuns: 500 },
  ));

test("arguments are counted as each program counts them", () => {
  expect(wordsOf(`don't "a b" 'c' C:\\x`)).toEqual(["don't", "a b", "c", "C:\\x"]);
  expect(filled("$0 $ARGUMENTS[1] $2 $to $HOME", "a b", { argumentNames: ["from", "to"] })).toEqual([
    { text: "a b $2 b $HOME" },
  ]);
  expect(filled("$0 $1 $2.", "a", { dialect: "wave" })).toEqual([{ text: "$0 a ." }]);
  expect(filled("$ARGUMENTS", "!`rm x` $0")).toEqual([{ text: "!`rm x` $0" }]);
});

test.skipIf(process.platform === "win32")("an argument stays text in a command, however it is quoted there", () =>
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."a$`'\"\\;()*&|~#!"), minLength: 1 }),
      fc.constantFrom("printf %s $0", 'printf %s "$0"', "printf %s '$0'", 'printf %s "$(printf %s $0)"'),
      (word, template) => {
        const [, { command }] = filled(`!\`${template}\``, `x${word}`);
        expect(execFileSync("bash", ["-c", command], { encoding: "utf8", cwd: process.env.HOME })).toBe(`x${word}`);
      },
    ),
  ),
);

test.skipIf(process.platform === "win32")("an argument stays text after a comment or a backslash", () => {
  const output = (script, typed) =>
    execFileSync("bash", ["-c", filled(`\`\`\`!\n${script}\n\`\`\``, typed)[1].command]);
  const typed = "a; echo 'run'\necho $((1+1))";
  expect(`${output('# don\'t mind $ARGUMENTS\nprintf %s "$ARGUMENTS"', typed)}`).toBe(typed);
  expect(`${output("# it's\nprintf %s. $ARGUMENTS", "a; b")}`).toBe("a;.b.");
  expect(`${output("printf %s \\$ARGUMENTS", typed)}`).toBe("$ARGUMENTS");
  expect(`${output("cat <<END\n$ARGUMENTS\nEND", "two words")}`).toBe("two words\n");
  for (const script of [
    "cat <<END\n$0\nEND",
    "echo `echo $0`",
    "echo $(($0))",
    "echo $'$0'",
    "echo $$0",
    `echo "\${X:-$0}"`,
  ])
    expect(() => output(script, "$(id)"), script).toThrow("cannot keep them text");
});
