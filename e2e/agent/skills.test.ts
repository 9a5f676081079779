import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Watcher } from "../src/watcher.ts";
import { allText, answerNext, call, lastText, outline, test } from "./fixtures.ts";

const file = (head, body = "Body.") => `---\n${head}\n---\n${body}\n`;
const toolsOf = (request) => Object.fromEntries(request.body.tools.map((tool) => [tool.function.name, tool.function]));
const list = (chat, box) => chat.client.request("markdown/list", { cwd: box.project });

test("a command takes arguments, files and output, and later requests repeat it", async ({ box, model, chat }) => {
  box.write({
    "notes.txt": "the notes\n",
    ".wave/commands/fix.md": file(
      "description: Fix: one issue\nmodel: scripted-2",
      "Fix $1 ($2) on !`echo $ARGUMENTS`. See @notes.txt.",
    ),
    ".claude/commands/git/tag.md": "Tag $0.",
  });
  await chat.turn('/fix 12 "a; touch made"');
  expect(lastText(model)).toMatch(/Fix 12 \(a; touch made\) on 12 a; touch made\. See @notes.txt.*the notes/s);
  expect(existsSync(join(box.project, "made"))).toBe(false);
  expect(chat.state.title).toBe('/fix 12 "a; touch made"');
  await chat.turn("/git:tag v1");
  expect(lastText(model)).toContain("Tag v1.");
  const [first, second] = model.requests;
  expect([first.body.model, second.body.model]).toEqual(["scripted-2", "scripted-1"]);
  expect(second.messages.slice(0, first.messages.length)).toEqual(first.messages);
  expect(toolsOf(first).Skill).toBeUndefined();
  expect(outline(await Watcher.attach(box.stdio().client, chat.sessionId)).slice(1, 3)).toEqual([
    "Skill: done",
    "text: OK",
  ]);
  await chat.turn("/tmp is full");
  expect(lastText(model)).toBe("/tmp is full");
  await chat.turn("/init");
  expect(lastText(model)).toContain("write AGENTS.md");
});

test("a skill's body loads on use, with its files, and a new one applies from the next turn", async ({
  box,
  model,
  chat,
}) => {
  await chat.turn("One");
  box.write(
    {
      ".claude/skills/pdf/SKILL.md": file("description: >\n  Fills\n  forms", `Read \${CLAUDE_SKILL_DIR}/forms.txt`),
      ".claude/skills/pdf/forms.txt": "the forms",
      ".agents/skills/ship/SKILL.md": file("description: Ships\ndisable-model-invocation: true"),
    },
    box.home,
  );
  const forms = join(box.home, ".claude/skills/pdf/forms.txt");
  model.script(
    call("Skill", { skill: "ship" }),
    call("Skill", { skill: "pdf", args: "a.pdf" }),
    call("Read", { file_path: forms }),
  );
  await chat.turn("Two");
  expect(toolsOf(model.requests[1]).Skill.description).toMatch(/:\npdf: Fills forms$/);
  expect(JSON.stringify(model.requests[1].body)).not.toContain("forms.txt");
  expect(model.requests[2].messages.at(-1).text).toContain("no skill named ship");
  expect(model.requests[3].messages.at(-1).text).toContain(`Read ${forms}\n\nARGUMENTS: a.pdf`);
  expect(lastText(model)).toContain("the forms");
});

test("allowed-tools wait for trust, last one turn, and wait again after a change", async ({ box, model }) => {
  const make = (name) =>
    box.write({ ".wave/commands/make.md": file("allowed-tools: Bash(touch:*)", `!\`touch ${name}\``) });
  const made = (name) => existsSync(join(box.project, name));
  make("one");
  const untrusted = await box.cli(["run", "/make"]);
  expect(untrusted).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/wavedeck trust.*`touch one` was not run/s),
  });
  expect([made("one"), model.requests.length]).toEqual([false, 0]);

  expect((await box.cli(["trust"])).stdout).toContain("Bash(touch:*)");
  model.script(call("Bash", { command: "touch two" }), "Done", call("Bash", { command: "touch three" }));
  expect(await box.cli(["run", "/make"])).toMatchObject({ code: 0, stderr: "" });
  await box.cli(["run", "--continue", "Again"]);
  expect(["one", "two", "three"].map(made)).toEqual([true, true, false]);

  make("four");
  expect((await box.cli(["run", "/make"])).code).toBe(1);
  await box.cli(["trust"]);
  box.writeSettings({ permissions: { deny: ["Bash(touch four)"] } });
  expect((await box.cli(["run", "/make"])).stderr).toContain("deny rule");
  expect(made("four")).toBe(false);
});

test("an inline command asks like any other, and Stop ends it", async ({ box, model, chat }) => {
  box.write({ ".wave/commands/make.md": "```!\ntouch made\n```\nGo on." }, box.home);
  await chat.send("/make");
  await chat.until(() => chat.state.asks[0]);
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.idle();
  expect(outline(chat)).toEqual(["user: /make", "Skill: interrupted", "Bash: interrupted", "notice: stopped"]);
  await chat.send("/make");
  expect((await answerNext(chat, { type: "once" })).command).toBe("touch made");
  await chat.idle();
  expect(existsSync(join(box.project, "made"))).toBe(true);
  expect(allText(model.requests[0])).toMatch(/did not run.*Go on\./s);
});

test("a forked skill runs in its subagent, and only the report comes back", async ({ box, model, chat }) => {
  box.write({ ".claude/skills/dig/SKILL.md": file("context: fork\nagent: Explore", "Dig into $ARGUMENTS.") });
  model.script("Found it.", "Relayed.");
  await chat.turn("/dig carts");
  expect(model.requests[0].messages.at(-1).text).toContain("Dig into carts.");
  expect(toolsOf(model.requests[0]).Edit).toBeUndefined();
  expect(lastText(model)).toContain("Found it.");
  expect(allText(model.requests[1])).not.toContain("Dig into");
});

test("rules are in the prompt, or come once with the first file that they are for", async ({ box, model, chat }) => {
  box.write({
    "src/api/a.ts": "a",
    "b.js": "b",
    ".wave/rules/low.md": "LOW RULE",
    ".wave/rules/team/top.md": file("priority: 5", "TOP RULE"),
    ".claude/rules/api.md": file("paths:\n  - src/**/*.{ts,tsx}\n  - *.sql", "API RULE"),
  });
  const read = (file_path) => call("Read", { file_path });
  model.script(read("b.js"), read("src/api/a.ts"), "Done", read("src/api/a.ts"));
  await chat.turn("One");
  await chat.turn("Two");
  expect(model.requests[0].messages[0].text).toMatch(/TOP RULE.*LOW RULE/s);
  expect(model.requests.map((request) => allText(request).split("API RULE").length - 1)).toEqual([0, 0, 1, 1, 1]);
  await chat.turn("/clear");
  await chat.turn({ text: "Three", files: ["src/api/a.ts"] });
  expect(lastText(model)).toContain("API RULE");
});

test("a malformed file is listed with its cause, and the others load", async ({ box, model, chat }) => {
  box.write({ "secret.md": "PRIVATE", ".wave/commands/same.md": "User's" }, box.home);
  box.write({
    ".wave/commands/open.md": "---\ndescription: x\nBody",
    ".wave/commands/same.md": "Project's",
    ".wave/commands/huge.md": "x".repeat(300_000),
    ".wave/agents/mute.md": "No description",
    ".wave/rules/fine.md": "FINE",
  });
  symlinkSync(join(box.home, "secret.md"), join(box.project, ".wave/rules/leak.md"));
  symlinkSync(join(box.project, ".wave/rules"), join(box.project, ".wave/rules/loop"));
  const entries = await list(chat, box);
  expect(Object.fromEntries(entries.flatMap(({ name, problem }) => (problem ? [[name, problem]] : [])))).toEqual({
    open: expect.stringContaining("no closing ---"),
    huge: expect.stringContaining("the limit is"),
    mute: expect.stringContaining("no description"),
    leak: expect.stringContaining("may not read"),
  });
  expect(entries.filter(({ name }) => name === "same")).toMatchObject([
    { source: "project", status: "active" },
    { source: "user", status: "overridden" },
  ]);
  await chat.turn("/same");
  expect(allText(model.requests[0])).toMatch(/FINE.*Project's/s);
  expect(allText(model.requests[0])).not.toContain("PRIVATE");
  await chat.turn("/open");
  expect(chat.items.at(-1).problem.message).toContain("open.md: The front matter has no closing");
});

test("the examples in the manual work", async ({ box, model, chat }) => {
  const manual = readFileSync(join(import.meta.dirname, "../../docs/extensions.md"), "utf8");
  const examples = [
    ...manual.matchAll(/`(\.wave\/(?:commands|skills|rules|agents)\/\S+\.md)`:\n\n```markdown\n(.*?)\n```\n/gs),
  ];
  expect(examples).toHaveLength(4);
  box.write({ ...Object.fromEntries(examples.map(([, path, text]) => [path, text])), "db/1.sql": "" });
  await box.spawn("git", ["init", "-q"]).process.stdout.toArray();
  model.script(
    call("Skill", { skill: "changelog" }),
    call("Read", { file_path: "db/1.sql" }),
    call("Agent", { subagent_type: "reviewer", prompt: "Review" }),
  );
  await chat.turn("/fix-issue 42");
  expect(chat.items.flatMap(({ status }) => status ?? [])).toEqual(Array(5).fill("done"));
  expect(allText(model.requests.at(-1))).toMatch(/Fix issue 42.*\?\? db\/.*CHANGELOG\.md.*Never edit a migration/s);
});

test("a plugin's commands, skills and subagents arrive with /reload-plugins", async ({ box, model, chat }) => {
  const plugin = join(box.root, "kit");
  box.write(
    {
      ".claude-plugin/plugin.json": '{"name":"kit"}',
      "commands/hello.md": `Greet $0 as \${CLAUDE_PLUGIN_ROOT}/tone.txt says.`,
      "skills/lint/SKILL.md": file("description: Lints"),
      "agents/judge.md": file("description: Judges"),
      "tone.txt": "warmly",
    },
    plugin,
  );
  await chat.client.request("plugin/install", { cwd: box.project, source: plugin });
  await chat.turn("/kit:hello Ann");
  expect(lastText(model)).toBe("/kit:hello Ann");
  await chat.send("/reload-plugins");
  model.script(({ messages }) => call("Read", { file_path: /as (.+) says/.exec(messages.at(-1).text)[1] }));
  await chat.turn("/hello Ann");
  expect(lastText(model)).toContain("warmly");
  const { Skill, Agent } = toolsOf(model.requests[1]);
  expect(Skill.description + Agent.description).toMatch(/kit:lint: Lints.*kit:judge: Judges/s);
});

test("an @ in the arguments includes a file for the user, and not for the model", async ({ box, model, chat }) => {
  box.write({
    ".wave/skills/review/SKILL.md": "---\ndescription: Reviews\n---\nReview @$1 by @style.md",
    "style.md": "THE STYLE",
    "guarded.txt": "GUARDED",
  });
  model.script(call("Skill", { skill: "review", args: "guarded.txt @guarded.txt" }));
  await chat.turn("Go");
  expect(lastText(model)).toContain("THE STYLE");
  expect(lastText(model)).not.toContain("GUARDED");
  await chat.turn("/review guarded.txt");
  expect(lastText(model)).toContain("GUARDED");
});

test("a skill with a name of its own also goes by its folder's", async ({ box, model, chat }) => {
  box.write({ ".claude/skills/react/SKILL.md": "---\nname: acme-react\ndescription: x\n---\nUSE HOOKS" });
  await chat.turn("/react");
  expect(lastText(model)).toContain("USE HOOKS");
});

test("a rule for a skill's script fits its quoted path, and no other file", async ({ box, model }) => {
  const folder = `\${CLAUDE_SKILL_DIR}`;
  const skill = (file) => `---\nallowed-tools: Bash(${folder}/go.sh:*)\n---\n!\`"${folder}/${file}" $ARGUMENTS\``;
  for (const [name, file] of [
    ["own", "go.sh"],
    ["other", "go.sh 2"],
  ]) {
    box.write(
      { [`${name}/SKILL.md`]: skill(file), [`${name}/${file}`]: '#!/bin/sh\nprintf "[%s]" "$@"' },
      join(box.home, ".claude/skills"),
    );
    chmodSync(join(box.home, ".claude/skills", name, file), 0o755);
  }
  await box.cli(["run", `/own "a b" don't`]);
  expect(lastText(model)).toContain("[a b][don't]");
  expect((await box.cli(["run", "/other"])).stderr).toContain("was not run");
});
