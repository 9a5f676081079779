import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { repositoryIn } from "../src/repository.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, call, entriesOf, lastText, never, outline, test } from "./fixtures.ts";

const ON = { autoMemoryEnabled: true };
const NOTE =
  "---\nname: Uses pnpm\ndescription: Install with pnpm: never npm\ntype: feedback\n---\nThe user said so.\n";
const LINE = "- [Uses pnpm](pnpm.md) — Install with pnpm: never npm\n";

const folderOf = (box) => join(box.home, ".wave/projects", box.project.slice(1).replaceAll("/", "-"), "memory");
const pathOf = (box, file) => join(folderOf(box), file);
const stored = (box, file) => readFileSync(pathOf(box, file), "utf8");
const write = (file_path, content = NOTE) => call("Write", { file_path, content });
const isExtraction = (request) => request.messages.at(-1).text.includes("The turn is over");
const extractions = (box, chat) =>
  entriesOf(box.transcriptPath(chat.sessionId)).filter(({ type }) => type === "memory");
const extracted = (box, chat, count) =>
  expect.poll(() => extractions(box, chat), { timeout: 20_000 }).toHaveLength(count);

function expectToExtend(later, earlier) {
  expect(later.body.tools).toEqual(earlier.body.tools);
  expect(later.messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);
}

test("a note is made on the cached prefix, announced, counted, and known in a worktree", async ({
  box,
  model,
  chat,
}) => {
  repositoryIn(box, { "a.txt": "a" });
  box.writeSettings({ ...ON, models: { "scripted-1": { disableThinkingOptions: { enable_thinking: false } } } });
  const usage = { input: 100, output: 10 };
  model.script({ text: "Noted.", usage }, { ...write(pathOf(box, "pnpm.md")), usage });
  await chat.turn("Always use pnpm");
  const row = await chat.until(() => chat.items.find(({ type }) => type === "memory"));
  expect(row.saved).toEqual([{ file: "pnpm.md", title: "Uses pnpm", created: true }]);
  expect([stored(box, "pnpm.md"), stored(box, "MEMORY.md")]).toEqual([NOTE, LINE]);
  await chat.until(() => chat.state.usage.input === 200);
  expect(chat.state).toMatchObject({ activity: "idle", context: { tokens: 110 } });
  expectToExtend(model.requests[1], model.requests[0]);
  expect(model.requests[1].body).not.toHaveProperty("enable_thinking");

  await chat.turn("Next");
  await extracted(box, chat, 2);
  await chat.turn("And on");
  await extracted(box, chat, 3);
  expectToExtend(model.requests[2], model.requests[0]);
  expectToExtend(model.requests[4], model.requests[2]);
  expect(allText(model.requests[4]).match(/never npm|The turn is over/g)).toEqual(["never npm"]);
  expect(outline(chat).filter((kind) => kind === "memory")).toHaveLength(1);

  const other = await Watcher.create(chat.client, { cwd: box.project, worktree: {} });
  await other.turn("Install");
  expect(allText(model.requests[6])).toContain("never npm");
});

test("the next turn waits for no extraction, which is then made up for", async ({ box, model, chat }) => {
  box.writeSettings({ ...ON, autoMemoryFrequency: 2 });
  model.script("One.", "Two.", { text: "Hm", hold: never }, "Three.", "Nothing.");
  await chat.turn("1");
  await chat.turn("2");
  await model.request(2);
  await chat.turn("3");
  await extracted(box, chat, 1);
  await chat.turn("4");
  box.writeSettings({ autoMemoryEnabled: false });
  await chat.turn("5");
  box.writeSettings(ON);
  await chat.turn("6");
  await extracted(box, chat, 2);
  const kinds = model.requests.map((request) => (isExtraction(request) ? "*" : request.messages.at(-1).text));
  expect(kinds.join("")).toBe("12*3*456*");
});

test("a note that the turn itself writes is indexed and announced", async ({ box, model, chat }) => {
  box.writeSettings({ ...ON, autoMemoryFrequency: 9 });
  model.script(write(pathOf(box, "pnpm.md")), "Noted.");
  await chat.turn("Remember pnpm");
  expect(stored(box, "MEMORY.md")).toBe(LINE);
  expect(chat.items.filter(({ type }) => type === "memory")).toMatchObject([
    { saved: [{ title: "Uses pnpm", created: true }] },
  ]);
});

test("wavedeck run reads notes and makes none", async ({ box, model }) => {
  box.writeSettings(ON);
  const index = Array.from({ length: 201 }, (_, line) => `- fact ${line + 1}.`);
  box.write({ "MEMORY.md": `\uFEFF${index.join("\r\n")}` }, folderOf(box));
  await box.cli(["run", "Go"]);
  expect(model.requests).toHaveLength(1);
  expect(lastText(model)).toMatch(/\n- fact 1\.\n.*- fact 200\.<\/note>$/s);
});

test("extraction reaches only the notes, overwrites none unread, and stores no key", async ({ box, model, chat }) => {
  const key = "sk-0123456789abcdef";
  const permissions = { permissionMode: "bypassPermissions", allow: ["Edit"], deny: ["Edit(**/denied.md)"] };
  box.writeSettings({ ...ON, permissions, env: { WAVE_API_KEY: key } });
  box.write({ "mine.md": "Mine" }, folderOf(box));
  box.write({ "private.md": "Private" });
  symlinkSync(join(box.project, "private.md"), pathOf(box, "link.md"));
  const paths = [join(box.project, "a.md"), join(box.home, ".wave/AGENTS.md"), pathOf(box, "denied.md")];
  const refused = [
    ...[...paths, pathOf(box, "mine.md")].map((path) => write(path)),
    call("Bash", { command: "touch ran" }),
    call("Read", { file_path: pathOf(box, "link.md") }),
  ];
  model.script(
    "Done.",
    { calls: refused.flatMap(({ calls }) => calls) },
    call("Edit", { file_path: pathOf(box, "mine.md"), old_string: "Mine", new_string: `Mine, ${key}` }),
  );
  await chat.turn("Go");
  await extracted(box, chat, 1);
  expect([...paths, join(box.project, "ran")].filter(existsSync)).toEqual([]);
  expect(allText(model.requests[2])).not.toContain("Private");
  expect(stored(box, "mine.md")).toBe("Mine, [key hidden]");
  expect(extractions(box, chat)[0].saved).toEqual([{ file: "mine.md", title: "mine", created: false }]);
});

test("a failed extraction is shown, and fails no turn", async ({ box, model, chat }) => {
  box.writeSettings(ON);
  model.script("Done.", { status: 401 });
  await chat.turn("Go");
  expect(await chat.until(() => chat.items.find(({ type }) => type === "memory"))).toHaveProperty("failure");
  expect(outline(chat)).toEqual(["user: Go", "text: Done.", "memory"]);
});

test("the safe zone follows the switch, which an untrusted folder can only turn off", async ({ box, model, chat }) => {
  const instructions = join(box.home, ".wave/AGENTS.md");
  box.write({ ".wave/AGENTS.md": "Be brief." }, box.home);
  await chat.client.request("session/configure", { sessionId: chat.sessionId, mode: "dontAsk" });
  let count = 0;
  async function attempt(user, project = {}) {
    box.writeSettings({ autoMemoryEnabled: user, autoMemoryFrequency: 100 });
    box.write({ ".wave/settings.json": JSON.stringify(project) });
    const calls = [write(pathOf(box, `${count++}.md`)), call("Read", { file_path: instructions }), write(instructions)];
    model.script(...calls, "Done.");
    await chat.turn("Go");
    return outline(chat)
      .filter((row) => row !== "memory")
      .slice(-4, -1)
      .join();
  }
  const [open, closed] = ["Write: done,Read: done,Write: refused", "Write: refused,Read: refused,Write: refused"];
  expect(await attempt(true)).toBe(open);
  expect(await attempt(false)).toBe(closed);
  expect(await attempt(false, ON)).toBe(closed);
  expect(await attempt(true, { autoMemoryEnabled: false })).toBe(closed);
  expect(await attempt(true)).toBe(open);
});

test("notes are listed, saved and deleted with their index, and no newer text is lost", async ({ box, agent }) => {
  const { client } = agent;
  const cwd = box.project;
  const notes = { "pnpm.md": `\uFEFF${NOTE.replaceAll("\n", "\r\n")}`, "broken.md": "---\nname: x" };
  box.write({ ...notes, "MEMORY.md": `# Mine\n${LINE}- A fact of its own\n` }, folderOf(box));
  mkdirSync(pathOf(box, "folder.md"));
  const listed = Object.groupBy((await client.request("memory/list", { cwd })).notes, ({ file }) => file);
  expect(listed).toMatchObject({
    "pnpm.md": [{ title: "Uses pnpm", type: "feedback", text: NOTE }],
    "broken.md": [{ problem: expect.stringContaining("no closing ---") }],
    "folder.md": [{ problem: expect.stringContaining("not a file") }],
  });

  const change = { cwd, file: "pnpm.md", version: listed["pnpm.md"][0].version };
  await client.request("memory/save", { ...change, text: NOTE.replace("never npm", "always") });
  expect(stored(box, "MEMORY.md")).toBe(`# Mine\n${LINE.replace("never npm", "always")}- A fact of its own\n`);
  await expect(client.request("memory/save", { ...change, text: "" })).rejects.toThrow("has changed");
  await expect(client.request("memory/delete", { cwd, file: "../../../AGENTS.md" })).rejects.toThrow("not the name");
  await client.request("memory/delete", { cwd, file: "pnpm.md" });
  expect(readdirSync(folderOf(box))).not.toContain("pnpm.md");
  expect(stored(box, "MEMORY.md")).toBe("# Mine\n- A fact of its own\n");
});
