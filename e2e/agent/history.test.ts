import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, vi } from "vitest";
import { anyRunning } from "../../agent/src/system/process-table.ts";
import { claude, claudeLog, claudePath, jsonl } from "../../agent/test/history/records.ts";
import { repositoryIn } from "../src/repository.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, channelsOf, install, outline, test } from "./fixtures.ts";

const ref = { source: "claude-code", id: "abc-1" };
const patiently = { timeout: 20_000 };
const turn = [
  "Why is it slow?",
  claude.call("t", "Bash", { command: "make" }),
  claude.result("t", "tool output"),
  "An index is missing.",
];

function leave(box, records = turn, cwd = box.project) {
  box.write({ [claudePath(ref.id)]: claudeLog(cwd, ...records) }, box.home);
  return join(box.home, claudePath(ref.id));
}

async function readUntil(client, terminalId, pattern) {
  let screen = "";
  while (!pattern.test(screen)) screen += (await client.request("terminal/read", { terminalId })).data;
  return pattern.exec(screen);
}

test("the command line lists, searches and shows with no model, and prints no escape code", async ({ box }) => {
  delete box.env.WAVE_BASE_URL;
  leave(box, [...turn, "Red \x1b[31malert\x07"]);
  box.write({ [claudePath("abc-2")]: claudeLog("/w", "Other"), [claudePath("bad")]: "?" }, box.home);
  const history = (...args) => box.cli(["history", ...args]);

  const list = await history("list", "--limit", "1", "--json");
  expect(JSON.parse(list.stdout)).toMatchObject([{ ...ref, cwd: box.project, resume: ["claude", "--resume", ref.id] }]);
  expect(list.stderr).toMatch(/2 listed.*1 skipped.*bad\.jsonl is in an unknown format/s);
  expect((await history("search", "INDEX")).stdout).toContain("assistant: An index is missing.");
  expect((await history("search", "--source", "codex", "--json", "--", "-index")).stdout).toBe("[]\n");
  expect((await history("show", ref.id)).stdout).toContain("  Bash make\n\nAn index is missing.\n\n> Red alert\n");
  expect(await history("show", "abc")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("2 conversations match"),
  });
  expect((await history("list", "--source", "nobody")).code).toBe(2);
});

test("a hit in a session of ours names the row that the chat shows", async ({ chat, model, agent }) => {
  model.script({ reasoning: "A hidden needle", text: "A needle" });
  await chat.turn("Hello");
  const hits = [];
  agent.client.on("history/hits", (found) => hits.push(found));
  await agent.client.request("history/search", { searchId: "s", query: "needle", sessionIds: [chat.sessionId] });
  expect(hits).toMatchObject([
    { searchId: "s", hits: [{ id: chat.sessionId, snippets: [{ itemId: chat.items.at(-1).id }] }] },
  ]);
});

test("a session of ours belongs to its worktree's repository, and its rewound turns are gone", async ({
  box,
  model,
  agent: { client },
}) => {
  repositoryIn(box, { "a.txt": "" });
  const chat = await Watcher.create(client, { cwd: box.project, worktree: {} });
  const { sessionId } = chat;
  const history = async (...args) => JSON.parse((await box.cli(["history", ...args, "--json"])).stdout);
  const rewindLast = async () => {
    const promptId = chat.items.findLast(({ type }) => type === "user").id;
    await client.request("rewind/apply", { sessionId, promptId, conversation: true, files: false });
  };
  model.script("Hi", "A needle", "Kept", "Another needle");
  await chat.turn("First");
  await chat.turn("Second needle");
  await rewindLast();
  await chat.turn("Second");
  await chat.turn("Third needle");
  await rewindLast();
  const { cwd, worktree } = chat.state;
  expect(await history("list")).toMatchObject([{ title: "First", cwd, project: box.project, branch: worktree.branch }]);
  expect(await history("search", "needle")).toEqual([]);
  await client.request("rewind/redo", { sessionId });
  expect(await history("search", "needle")).toMatchObject([{ snippets: [{ role: "user" }, { role: "assistant" }] }]);
});

test("watching sends the list, and then follows the disk", async ({ box, agent: { client } }) => {
  const changes = [];
  client.on("history/changed", (change) => changes.push(change));
  await client.request("history/watch", {});
  const path = leave(box);
  await vi.waitFor(() => expect(changes.at(-1).sessions).toMatchObject([ref]), patiently);
  rmSync(path);
  await vi.waitFor(() => expect(changes.at(-1).removed).toEqual([ref]), patiently);
  await expect(client.request("history/detail", ref)).rejects.toMatchObject({ code: "notFound" });
});

test("a long conversation comes in pages", async ({ box, agent: { client } }) => {
  leave(
    box,
    Array.from({ length: 2500 }, (_, index) => `Message ${index}`),
  );
  const newest = await client.request("history/items", ref);
  const older = await client.request("history/items", { ...ref, cursor: newest.nextCursor });
  expect([...older.data, ...newest.data].map(({ id }) => Number(id))).toEqual([...Array(2500).keys()]);
  expect([older.nextCursor, (await client.request("history/detail", ref)).messages]).toEqual([null, 2500]);
});

test("the fast model is asked for a summary once, until the conversation changes", async ({ box, model }) => {
  const path = leave(box);
  const { client } = box.stdio({ WAVE_FAST_MODEL: "scripted-2" });
  const summary = async () => (await client.request("history/detail", ref)).summary;
  expect(await summary()).toEqual({ from: "prompt", text: "Why is it slow?" });
  appendFileSync(path, jsonl({ type: "system", subtype: "away_summary", uuid: "s", content: "Its own" }));
  expect(await summary()).toEqual({ from: "program", text: "Its own" });
  expect((await client.request("history/recipients", {})).summary).toMatchObject({
    model: "scripted-2",
    host: new URL(model.url).host,
  });

  model.script("About an index.");
  await client.request("history/summarize", ref);
  await client.request("history/summarize", ref);
  expect(await summary()).toEqual({ from: "model", text: "About an index." });
  expect(model.requests.map(({ body }) => body.model)).toEqual(["scripted-2"]);
  expect(allText(model.requests[0])).not.toContain("tool output");
  appendFileSync(path, jsonl(claude.user("More", { uuid: "more" })));
  expect((await summary()).from).toBe("program");
});

test("Continue here makes a session with the history, hides known keys and leaves the original alone", async ({
  box,
  model,
}) => {
  const key = "sk-a-key-that-we-know";
  const path = leave(box, [...turn, `Use ${key}`]);
  const before = readFileSync(path);
  const { client } = box.stdio({ WAVE_API_KEY: key });
  expect(JSON.stringify(await client.request("history/items", ref))).not.toContain(key);
  expect((await box.cli(["history", "show", ref.id], { env: { WAVE_API_KEY: key } })).stdout).toContain("[key hidden]");
  const { sessionId } = await client.request("history/continue", { ...ref, cwd: box.project });
  const chat = await Watcher.attach(client, sessionId);
  expect(outline(chat)).toEqual([
    "user: Why is it slow?",
    "Bash: done",
    "text: An index is missing.",
    "user: Use [key hidden]",
  ]);
  expect([chat.state.title, model.requests.length]).toEqual(["Why is it slow?", 0]);
  await chat.turn("Add it");
  expect(outline(chat).at(-1)).toBe("text: OK");
  expect(allText(model.requests[0])).toMatch(/Why is it slow.*tool output.*index is missing.*Add it/s);
  expect(readFileSync(path)).toEqual(before);
});

test("a continued conversation that does not fit is compacted first", async ({ box, model }) => {
  leave(
    box,
    Array.from({ length: 200 }, (_, index) => `Message ${index} ${"word ".repeat(200)}`),
  );
  const { client } = box.stdio({ WAVE_MAX_INPUT_TOKENS: "20000" });
  const chat = await Watcher.attach(
    client,
    (await client.request("history/continue", { ...ref, cwd: box.project })).sessionId,
  );
  model.script("A summary", "Carrying on");
  await chat.turn("Go on");
  expect(outline(chat).slice(-2)).toEqual(["compaction", "text: Carrying on"]);
  for (const request of model.requests) expect(allText(request).length / 4).toBeLessThan(20_000);
});

describe.skipIf(process.platform === "win32")("resuming", () => {
  const oddFolder = (box) => mkdirSync(join(box.root, 'it\'s $(odd) & "so"'), { recursive: true });

  test("a missing folder or program is reported before anything starts", async ({ box }) => {
    box.env.PATH = box.project;
    const { client } = box.stdio();
    leave(box, turn, join(box.root, "gone"));
    await expect(client.request("terminal/open", { resume: ref })).rejects.toMatchObject({ code: "folderMissing" });
    leave(box);
    await expect(client.request("terminal/open", { resume: ref })).rejects.toMatchObject({ code: "programMissing" });
  });

  test("the command line runs the program in its folder, and passes on its exit code", async ({ box }) => {
    install(box, { claude: 'echo "$(pwd) $*"; exit 7' });
    const folder = oddFolder(box);
    leave(box, turn, folder);
    expect(await box.cli(["history", "resume", "abc"])).toMatchObject({
      code: 7,
      stdout: `${folder} --resume abc-1\n`,
    });
  });

  test.skipIf(process.platform !== "linux")("the system terminal gets the folder as data", async ({ box }) => {
    install(box, {
      "x-terminal-emulator": 'shift; cd /; exec "$@"',
      claude: 'echo "$(pwd) $*" > "$HOME/a"; mv "$HOME/a" "$HOME/ran"',
    });
    const folder = oddFolder(box);
    leave(box, turn, folder);
    await box.stdio({ DISPLAY: ":stand-in" }).client.request("history/resume", { ...ref, terminal: "system" });
    await vi.waitUntil(() => existsSync(join(box.home, "ran")), patiently);
    expect(readFileSync(join(box.home, "ran"), "utf8")).toBe(`${folder} --resume abc-1\n`);
  });

  test("an IDE gets the folder and the line", async ({ box }) => {
    install(box, { claude: "" });
    leave(box);
    const { open } = channelsOf(box.stdio().client);
    const [project, view] = [open("project"), open("view")];
    const asked = vi.fn(() => null);
    project.connection.onRequest("ide/terminal", asked);
    await project.connection.sendNotification("ide/project", { folder: box.project, trusted: true });
    await view.request("initialize", { ide: { project: box.project, kind: "toolWindow" } });
    await view.request("history/resume", { ...ref, terminal: "ide" });
    expect(asked.mock.calls[0][0]).toMatchObject({ cwd: box.project, command: "claude --resume abc-1" });
  });

  test("our terminal is a real one, is its opener's alone, and ends with its connection", async ({ box }) => {
    install(box, {
      claude: 'echo "pid $$."; read -r line; echo "$line at $(stty size)."; trap "" HUP; while :; do sleep 1; done',
    });
    leave(box);
    const root = box.stdio().client;
    const { open } = channelsOf(root);
    const [tab, other] = [open("tab"), open("other")];
    const { terminalId } = await tab.request("terminal/open", { resume: ref });
    const [, pid] = await readUntil(tab, terminalId, /pid (\d+)\./);
    await tab.request("terminal/resize", { terminalId, columns: 99, rows: 33 });
    await tab.request("terminal/write", { terminalId, data: "结算\r" });
    await readUntil(tab, terminalId, /结算 at 33 99\./);
    await expect(other.request("terminal/write", { terminalId, data: "x" })).rejects.toMatchObject({
      code: "notFound",
    });
    await root.connection.sendNotification("channel/close", { channel: "tab" });
    await vi.waitFor(() => expect(() => process.kill(Number(pid), 0)).toThrow(), patiently);
  });

  test("closing a tab also ends a child that outlives its launcher", async ({ box }) => {
    install(box, { claude: "stubborn; exit", stubborn: 'trap "" HUP; echo "group $PPID."; while :; do sleep 1; done' });
    leave(box);
    const { client } = box.stdio();
    const { terminalId } = await client.request("terminal/open", { resume: ref });
    const [, group] = await readUntil(client, terminalId, /group (\d+)\./);
    expect(anyRunning([Number(group)])).toBe(true);
    await client.request("terminal/close", { terminalId });
    await expect.poll(() => anyRunning([Number(group)]), patiently).toBe(false);
  });

  test("a shell tab delivers a flood to its end, and then the exit code", async ({ box }) => {
    const { client } = box.stdio({ SHELL: "/bin/sh" });
    const { terminalId } = await client.request("terminal/open", { cwd: box.project });
    await client.request("terminal/write", { terminalId, data: "seq 200000\r" });
    await readUntil(client, terminalId, /199999\r\n200000/);
    await client.request("terminal/write", { terminalId, data: "exit 3\r" });
    await expect.poll(async () => (await client.request("terminal/read", { terminalId })).exitCode, patiently).toBe(3);
  });
});
