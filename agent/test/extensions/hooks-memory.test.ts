import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { combine, readExit } from "../../src/extensions/hooks/answer.ts";
import { fitsMatcher } from "../../src/extensions/hooks/matcher.ts";
import { deleteNote, indexLines, listNotes, saveNote } from "../../src/extensions/memory/notes.ts";

const hook = { dialect: "claude", handler: { type: "command" } };
const read = (stdout, code = 0) => readExit("PreToolUse", hook, { code, stdout, stderr: "" });
const decision = (permissionDecision) => JSON.stringify({ hookSpecificOutput: { permissionDecision } });

test("no output makes reading it throw, and one objection outweighs all the rest", () => {
  const output = fc.oneof(fc.string(), fc.json(), fc.jsonValue().map(decision), fc.constant(decision("allow")));
  return fc.assert(
    fc.property(fc.array(output), fc.nat(), fc.boolean(), (outputs, place, byCode) => {
      const objection = byCode ? read(decision("allow"), 2) : read(decision("deny"));
      const answers = outputs.map((stdout) => read(stdout));
      expect(combine(answers.toSpliced(place % (answers.length + 1), 0, objection)).block).toBeTruthy();
    }),
  );
});

test("a matcher that backtracks without end is given up on, and its hook runs", () => {
  expect(fitsMatcher("^(\\w+)+!", "claude", `mcp__${"x".repeat(59)}`)).toBe(true);
});

test("after any saves and deletions, the index has one line for each note", () => {
  const step = fc.tuple(fc.constantFrom("a.md", "ba.md", "笔记 (1).md"), fc.option(fc.string()));
  return fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
      const folder = mkdtempSync(join(homedir(), "memory-"));
      const notes = () => listNotes(folder).filter(({ file }) => file !== "MEMORY.md");
      for (const [file, name] of steps) {
        const version = notes().find((note) => note.file === file)?.version ?? "";
        if (name === null) deleteNote(folder, file);
        else saveNote(folder, file, `---\nname: ${name}\n---\nText`, version);
      }
      const lines = notes().map(({ title, file }) => `- [${title}](${file})`);
      expect(indexLines(folder).sort()).toEqual(lines.sort());
    }),
    { numRuns: 30 },
  );
});
