import { existsSync, lstatSync, readFileSync, readlinkSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { expect } from "vitest";
import { repositoryIn } from "../src/repository.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, call, outline, test } from "./fixtures.ts";

const numbered = (count) => Array.from({ length: count }, (_, n) => `line ${n}.\n`).join("");
const edit = (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string });
const bash = (command) => call("Bash", { command });

async function worker(box, model, client) {
  const chat = await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions" });
  const ask = (method, params = {}) => client.request(method, { sessionId: chat.sessionId, ...params });
  return {
    chat,
    ask,
    async does(text, ...steps) {
      model.script(...steps, "Done.");
      await chat.turn(text);
      return chat.items.findLast(({ type }) => type === "user").id;
    },
    files: async (turnId) => (await ask("changes/list", { turnId })).files,
    rewind: (promptId, options = {}) => ask("rewind/apply", { promptId, conversation: true, files: true, ...options }),
  };
}

const reader = (box) => (name) => readFileSync(join(box.project, name), "utf8");
const brief = (files) =>
  files.map(({ path, kind, doubt, opaque }) => [basename(path), kind, doubt, opaque].filter(Boolean).join(" "));

test("rewinding one session keeps another's edits and the user's, and can be redone", async ({ box, model, agent }) => {
  const git = repositoryIn(box, { "a.txt": numbered(40) });
  const [one, two, read] = [
    await worker(box, model, agent.client),
    await worker(box, model, agent.client),
    reader(box),
  ];
  const index = readFileSync(join(box.project, ".git/index"));
  const first = await one.does("First", edit("a.txt", "line 2.", "one's"), bash("echo new > b.txt"));
  await two.does("Other", edit("a.txt", "line 20.", "two's"));
  box.write({ "a.txt": read("a.txt").replace("line 30.", "mine") });
  await one.does("Second", edit("a.txt", "one's", "one's again"));
  const everything = read("a.txt");

  const preview = await one.ask("rewind/preview", { promptId: first });
  expect([preview.messages, ...brief(preview.files)]).toEqual([2, "a.txt modified", "b.txt added"]);
  expect(await one.rewind(first)).toEqual({ prompt: { text: "First" }, leftovers: [] });
  expect(read("a.txt")).toBe(numbered(40).replace("line 20.", "two's").replace("line 30.", "mine"));
  expect(existsSync(join(box.project, "b.txt"))).toBe(false);
  await one.chat.until(() => one.chat.items.length === 0 && one.chat.state.canRedo);
  expect(await one.files()).toEqual([]);

  await one.ask("rewind/redo");
  expect([read("a.txt"), read("b.txt")]).toEqual([everything, "new\n"]);
  await one.chat.until(() => outline(one.chat).includes("user: Second"));
  expect(brief(await one.files())).toEqual(["a.txt modified", "b.txt added"]);
  expect(readFileSync(join(box.project, ".git/index")).equals(index)).toBe(true);
  expect([git("for-each-ref").split("\n").length, git("stash", "list")]).toEqual([1, ""]);
});

test("the conversation and the files rewind apart, and a rewound turn is gone from every reader", async ({
  box,
  model,
  agent,
}) => {
  box.write({ "a.txt": "zero\n" });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  const first = await one.does("First", edit("a.txt", "zero", "one"));
  const second = await one.does(`Second ${"padding ".repeat(30_000)}`, edit("a.txt", "one", "two"));
  await one.rewind(second, { files: false });
  expect(read("a.txt")).toBe("two\n");
  await one.does("Third");
  expect(allText(model.requests.at(-1))).not.toContain("Second");
  await expect(one.ask("rewind/redo")).rejects.toMatchObject({ code: "notFound" });
  expect((await one.ask("session/find", { text: "Second" })).rows).toEqual([]);
  const prompts = ({ data }) => data.flatMap(({ prompt }) => prompt?.text ?? []);
  const around = await one.ask("session/around", { itemId: first });
  const newer = await one.ask("session/newer", { cursor: around.newerCursor });
  expect([around, newer].flatMap(prompts)).toEqual(["First", "Third"]);
  const fork = await Watcher.attach(agent.client, (await one.ask("session/fork")).sessionId);
  expect(prompts({ data: fork.items })).toEqual(["First", "Third"]);

  await one.rewind(first, { conversation: false });
  expect(read("a.txt")).toBe("zero\n");
  await one.does("Fourth");
  expect(allText(model.requests.at(-1))).toMatch(/Third[\s\S]*undid changes of yours/);
});

test("a conflict is left alone until the user chooses, and even that choice can be taken back", async ({
  box,
  model,
  agent,
}) => {
  box.write({ "a.txt": numbered(20) });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  await one.does("Go", edit("a.txt", "line 2.", "agent's"));
  const [stale] = await one.files();
  const mine = read("a.txt").replace("agent's", "agent's, improved").replace("line 15.", "mine");
  box.write({ "a.txt": mine });
  const paths = [stale.path];
  expect(await one.ask("changes/undo", { paths, despiteDoubt: [stale] })).toMatchObject([{ reason: "conflict" }]);
  expect(read("a.txt")).toBe(mine);
  expect(await one.ask("changes/undo", { paths, despiteDoubt: await one.files() })).toEqual([]);
  expect(read("a.txt")).toBe(numbered(20).replace("line 15.", "mine"));
  await one.ask("rewind/redo");
  expect(read("a.txt")).toBe(mine);
});

test("what changes during a command that does not name it has an uncertain author", async ({ box, model, agent }) => {
  box.write({ "mine.txt": "old\n", "made.txt": "old\n" });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  const turn = one.does(
    "Go",
    bash("echo new > made.txt; echo waiting; until grep -q typed mine.txt; do sleep 0.02; done"),
  );
  await one.chat.until(() => one.chat.items[1]?.text.includes("waiting"));
  await expect(one.ask("changes/undo", { paths: [] })).rejects.toMatchObject({ code: "busy" });
  box.write({ "mine.txt": "typed\n" });
  const { leftovers } = await one.rewind(await turn);
  expect(leftovers).toContainEqual({ path: join(box.project, "mine.txt"), reason: "uncertain" });
  expect(read("mine.txt")).toBe("typed\n");
  expect(await one.files()).toContainEqual(
    expect.objectContaining({ doubt: "uncertain", command: expect.stringContaining("until grep") }),
  );
});

test("what a background job changes is recorded when it ends, apart from the session's edits", async ({
  box,
  model,
  agent,
}) => {
  repositoryIn(box, { "a.txt": "one\n", "b.txt": "one\n" });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  const command = "until [ -e ~/go ]; do sleep 0.02; done; rm b.txt";
  await one.does("Go", call("Bash", { command, run_in_background: true }), edit("a.txt", "one", "two"));
  box.write({ go: "" }, box.home);
  await expect
    .poll(async () => brief(await one.files()), { timeout: 20_000 })
    .toEqual(["a.txt modified", "b.txt deleted uncertain"]);
  const [, deleted] = await one.files();
  await one.ask("changes/undo", { paths: [deleted.path], despiteDoubt: [deleted] });
  expect([read("a.txt"), read("b.txt")]).toEqual(["two\n", "one\n"]);
});

test("renamed, deleted, binary, ignored, linked, nested and huge files are each shown and undone", async ({
  box,
  model,
  agent,
}) => {
  const binary = Buffer.from([0, 1, 2, 255]);
  repositoryIn(box, {
    ".gitignore": ".env\n",
    ".gitattributes": "* text eol=crlf\n",
    ".env": "A=1\n",
    "old.txt": "moved\r\n",
    "logo.bin": binary,
    "lib/x.sh": "x\n",
  });
  box.write({
    "nested/.git/HEAD": "ref: refs/heads/main\n",
    "nested/.git/objects/x": "",
    "nested/.git/refs/x": "",
    "nested/n.txt": "n\n",
    "big.txt": "x".repeat(11_000_000),
  });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  const commands = [
    "chmod +x lib/x.sh",
    "mv old.txt new.txt",
    "rm -r lib nested/n.txt",
    "echo B=2 >> .env",
    "echo more >> logo.bin",
    "ln -s new.txt link",
    "echo small > big.txt",
  ];
  await one.does("Prepare", bash(commands[0]));
  const prompt = await one.does("Go", ...commands.slice(1).map(bash));
  const files = await one.files(prompt);
  expect(brief(files.map((file) => ({ ...file, doubt: undefined })))).toEqual([
    ".env modified",
    "big.txt modified huge",
    "x.sh deleted",
    "link added link",
    "logo.bin modified binary",
    "n.txt deleted",
    "new.txt renamed",
  ]);
  const { leftovers } = await one.rewind(prompt, { despiteDoubt: files });
  expect(leftovers).toMatchObject([{ reason: "huge" }]);
  expect([".env", "old.txt", "nested/n.txt", "big.txt"].map(read)).toEqual(["A=1\n", "moved\r\n", "n\n", "small\n"]);
  expect(readFileSync(join(box.project, "logo.bin"))).toEqual(binary);
  expect(statSync(join(box.project, "lib/x.sh")).mode & 0o100).toBeTruthy();
  expect(["link", "new.txt"].map((name) => lstatSync(join(box.project, name), { throwIfNoEntry: false }))).toEqual([
    undefined,
    undefined,
  ]);
  await one.ask("rewind/redo");
  expect(readlinkSync(join(box.project, "link"))).toBe("new.txt");
});

test("hunks are kept and undone one by one, to the byte, and the marks outlive the process", async ({
  box,
  model,
  agent,
}) => {
  const path = join(box.project, "a.txt");
  const original = Buffer.from(`caf\xe9\r\n${numbered(40).replaceAll("\n", "\r\n")}end`, "latin1");
  box.write({ "a.txt": original });
  const one = await worker(box, model, agent.client);
  await one.does(
    "Go",
    edit("a.txt", "line 0.", "kept"),
    edit("a.txt", "line 20.", "rejected\nand more"),
    edit("a.txt", "end", "later"),
  );
  const { diff, hunks } = await one.ask("changes/diff", { path });
  expect(diff.hunks[1]).toMatchObject({ newStart: 19, lines: expect.arrayContaining(["-line 20.", "+rejected"]) });
  await one.ask("changes/keep", { paths: [path], hunk: hunks[0].key });
  await one.ask("changes/undo", { paths: [path], hunk: hunks[1].key });
  expect(readFileSync(path, "latin1")).toBe(
    original.toString("latin1").replace("line 0.", "kept").replace("end", "later"),
  );
  await expect(one.ask("changes/undo", { paths: [path], hunk: hunks[1].key })).rejects.toMatchObject({
    code: "notFound",
  });

  const again = (method, params) => box.stdio().client.request(method, { sessionId: one.chat.sessionId, ...params });
  expect((await again("changes/diff", { path })).hunks.map(({ reviewed }) => reviewed)).toEqual([true, false]);
  await again("changes/keep", { paths: [path] });
  expect(await one.files()).toMatchObject([{ reviewed: true, added: 2, removed: 2 }]);
  await one.ask("changes/undo", { paths: [path] });
  expect(readFileSync(path).equals(original)).toBe(true);
});

test("however two sessions and the user interleave, an undo loses nobody else's words", { timeout: 240_000 }, async ({
  box,
  model,
  agent,
}) => {
  const actions = ["edit", "edit", "shell", "user", "userDeletes", "rewind", "rewind", "redo", "hunk"];
  const step = fc.record({
    action: fc.constantFrom(...actions),
    who: fc.nat(1),
    pick: fc.nat(1000),
    rewrites: fc.boolean(),
  });
  let run = 0;
  const property = fc.property(fc.array(step, { minLength: 10, maxLength: 20 }), async (steps) => {
    const name = `file-${++run}.txt`;
    const path = join(box.project, name);
    writeFileSync(path, numbered(30));
    const sessions = [await worker(box, model, agent.client), await worker(box, model, agent.client)];
    const read = () => readFileSync(path, "utf8");
    for (const [n, { action, who, pick, rewrites }] of steps.entries()) {
      const [session, before] = [sessions[who], read()];
      const lines = before.trimEnd().split("\n");
      const line = lines[pick % lines.length];
      // Each word names its author, and none is ever removed except by an undo.
      const word = `<${action.startsWith("user") ? "user" : who}-${n}>`;
      const changed = rewrites ? `${line} ${word}` : `${line}\n${word}`;
      const withChange = lines.toSpliced(pick % lines.length, 1, changed).join("\n");
      if (action === "user") writeFileSync(path, `${withChange}\n`);
      else if (action === "userDeletes") writeFileSync(path, before.replace(`line ${pick % 30}.\n`, ""));
      else if (action === "edit") await session.does("Edit", edit(name, before, `${withChange}\n`));
      else if (action === "shell") await session.does("Append", bash(`echo '${word}' >> ${name}`));
      else {
        await undoSomething(session, action, pick, path);
        const others = (text) =>
          (text.match(/<\w+-\d+>|line \d+\./g) ?? []).filter((each) => !each.startsWith(`<${who}-`));
        expect(others(read())).toEqual(others(before));
      }
    }
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 2027), numRuns: 15, endOnFailure: true });
});

async function undoSomething({ ask, rewind, files }, action, pick, path) {
  if (action === "redo") return ask("rewind/redo").catch(({ code }) => expect(code).toBe("notFound"));
  const choices =
    action === "rewind"
      ? await ask("rewind/prompts")
      : (await files()).length
        ? (await ask("changes/diff", { path })).hunks
        : [];
  const choice = choices[pick % choices.length];
  if (choice)
    await (action === "rewind"
      ? rewind(choice.id, { conversation: pick % 2 === 0 })
      : ask("changes/undo", { paths: [path], hunk: choice.key }));
}

test("a moved file is never removed while it is the only copy", async ({ box, model, agent }) => {
  repositoryIn(box, {
    ".gitignore": "/scratch/\n",
    "scratch/notes.md": "notes\n",
    "docs/index.md": "",
    "a.txt": "original\n",
    "src/x": "x\n",
  });
  utimesSync(join(box.project, "scratch/notes.md"), 1, 1);
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  const prompt = await one.does(
    "Go",
    bash("mv scratch docs/"),
    bash("mv a.txt b.txt"),
    bash("mv src lib"),
    bash("mkdir -p new/deep"),
  );
  box.write({ "a.txt": "mine\n" });
  const { leftovers } = await one.rewind(prompt);
  expect(leftovers.map(({ path }) => basename(path)).sort()).toEqual(["a.txt", "b.txt", "notes.md"]);
  expect(["docs/scratch/notes.md", "b.txt", "src/x"].map(read)).toEqual(["notes\n", "original\n", "x\n"]);
  expect(existsSync(join(box.project, "lib/x"))).toBe(false);
});

test("each undo can be redone, and a redo that meets a conflict stays on offer", async ({ box, model, agent }) => {
  box.write({ "a.txt": "a\n", "b.txt": "b\n" });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  await one.does("Go", edit("a.txt", "a", "A"), edit("b.txt", "b", "B"));
  const later = await one.does("Later");
  for (const { path } of await one.files()) await one.ask("changes/undo", { paths: [path] });
  box.write({ "a.txt": "mine\n" });
  expect(await one.ask("rewind/redo")).toEqual([]);
  expect(await one.ask("rewind/redo")).toMatchObject([{ reason: "conflict" }]);
  await one.ask("rewind/redo", { force: true });
  expect(["a.txt", "b.txt"].map(read)).toEqual(["A\n", "B\n"]);
  await one.ask("rewind/redo");
  expect(read("a.txt")).toBe("mine\n");
  await one.rewind(later);
  await one.does("Next");
  expect(allText(model.requests.at(-1))).toMatch(/undid changes of yours in .*a\.txt/);
});

test("an undone hunk raises no conflict later, and a folder turned into a link stops no recording", async ({
  box,
  model,
  agent,
}) => {
  box.write({ "a.txt": numbered(30), "lib/x": "x\n", "f.sh": "echo more >> lib2/x; head -c 11000000 /dev/zero > big" });
  const [one, read] = [await worker(box, model, agent.client), reader(box)];
  await one.does("First", edit("a.txt", "line 1.", "S1"));
  const second = await one.does("Second", edit("a.txt", "S1", "S2"), edit("a.txt", "line 25.", "far"));
  const path = join(box.project, "a.txt");
  await one.ask("changes/undo", { paths: [path], hunk: (await one.ask("changes/diff", { path })).hunks[0].key });
  expect((await one.rewind(second)).leftovers).toEqual([]);
  expect(read("a.txt")).toBe(numbered(30).replace("line 1.", "S1"));
  await one.does("Link", bash("mv lib lib2 && ln -s lib2 lib"));
  const last = await one.does("Script", bash("sh f.sh"));
  expect(brief(await one.files(last))).toEqual(["big modified huge", "x modified uncertain"]);
});

test("an automatic title goes and returns with the first prompt, and a chosen one stays", async ({
  box,
  model,
  agent,
}) => {
  const one = await worker(box, model, agent.client);
  const title = async () => (await agent.client.request("session/list", {})).data[0].title;
  const first = await one.does("Wrong chat");
  await one.rewind(await one.does("Wrong chat"));
  expect(await title()).toBe("Wrong chat");
  await one.rewind(first);
  expect(await title()).toBe("");
  await one.ask("rewind/redo");
  expect(await title()).toBe("Wrong chat");
  await one.rewind(first);
  const second = await one.does("Fix the parser");
  expect(await title()).toBe("Fix the parser");
  await one.ask("session/rename", { title: "Parser" });
  await one.rewind(second);
  expect(await title()).toBe("Parser");
});
