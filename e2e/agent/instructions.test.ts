import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { allText, call, lastText, test } from "./fixtures.ts";

const count = (request, text) => allText(request).split(text).length - 1;
const read = (file_path) => call("Read", { file_path });

test("@ imports what Read could open unasked, once, and never from code", async ({ box, model, chat }) => {
  box.writeSettings({ permissions: { deny: ["Read(denied.md)"] } });
  box.write({ "diary.md": "PRIVATE" }, box.home);
  symlinkSync(join(box.home, "diary.md"), join(box.project, "link.md"));
  box.write({
    ".claude/CLAUDE.md": "See @../docs/style.md, @~/diary.md @../link.md @../denied.md @../huge.md @types/node",
    "CLAUDE.local.md": "MY SANDBOX `@code.md`\n```\n@code.md\n```",
    "docs/style.md": "\uFEFFSTYLE\r\n@deeper.md",
    "docs/deeper.md": "DEEPER @style.md",
    "denied.md": "PRIVATE",
    "code.md": "PRIVATE",
    "huge.md": "PRIVATE".repeat(40_000),
  });
  await chat.turn("Hi");
  const counts = ["STYLE", "DEEPER", "MY SANDBOX", "PRIVATE"].map((text) => count(model.requests[0], text));
  expect(counts).toEqual([1, 1, 1, 0]);
});

test("Wave's unedited file gives way to Claude Code's, which imports the Markdown beside it", async ({
  box,
  model,
}) => {
  box.write(
    {
      ".wave/AGENTS.md": "# User Memory\n\nThis is the user-level memory file, for all projects.\n\n",
      ".claude/CLAUDE.md": "@habits.md @.credentials.json @~/diary.md",
      ".claude/habits.md": "MY HABITS",
      ".claude/.credentials.json": "PRIVATE",
      "diary.md": "PRIVATE",
    },
    box.home,
  );
  await box.cli(["run", "Hi"]);
  expect(["MY HABITS", "PRIVATE"].map((text) => count(model.requests[0], text))).toEqual([1, 0]);
});

test("a subfolder's instructions and a skill with paths come with the first such file", async ({
  box,
  model,
  chat,
}) => {
  box.write({
    "db/CLAUDE.md": "NEVER DROP",
    "db/new/1.sql": "",
    "node_modules/x/AGENTS.md": "FOREIGN",
    "node_modules/x/index.js": "",
    ".claude/skills/migrate/SKILL.md": "---\ndescription: WRITES MIGRATIONS\npaths: db/**/*.sql\n---\nSTEPS",
  });
  model.script(read("node_modules/x/index.js"), read("db/new/1.sql"), call("Skill", { skill: "migrate" }));
  await chat.turn("One");
  expect(JSON.stringify(model.requests[1].body)).not.toMatch(/NEVER DROP|WRITES MIGRATIONS|FOREIGN/);
  expect(lastText(model)).toContain("STEPS");
  model.script(read("db/new/1.sql"));
  await chat.turn("Two");
  const [before, last] = [model.requests[1], model.requests.at(-1)];
  expect(["NEVER DROP", "WRITES MIGRATIONS"].map((text) => count(last, text))).toEqual([1, 1]);
  expect(last.messages.slice(0, before.messages.length)).toEqual(before.messages);
  expect(last.body.tools).toEqual(before.body.tools);
});
