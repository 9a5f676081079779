import { once } from "node:events";
import { appendFileSync, existsSync, globSync, statSync } from "node:fs";
import { join } from "node:path";
import { spawn as spawnInTerminal } from "@lydell/node-pty";
import { expect, onTestFinished } from "vitest";
import { builtAgent, finished, withClient } from "../src/harness.ts";
import { anotherRelease, withWavedeck } from "../src/host-setups.ts";
import { HostView } from "../src/host-view.ts";
import { Watcher } from "../src/watcher.ts";
import { answerNext, call, channelsOf, gate, lastText, never, outline } from "./fixtures.ts";
import { test } from "./remote-fixtures.ts";

const ODD = `it's a "目录" $(x)`;
const touch = call("Bash", { command: "touch made" });
const sessionsOf = async (client) => (await client.request("session/list", {})).data;

async function chatOn(view, sshd) {
  withWavedeck(sshd);
  await view.connect();
  const remote = await view.open();
  return { remote, chat: await Watcher.create(remote, { cwd: sshd.project }) };
}

/** The agent of another release, in the same sandbox. */
function release(box, sshd, version) {
  const path = anotherRelease(box, version);
  withWavedeck(sshd, path);
  const agent = withClient(box.spawn(process.execPath, [path, "stdio"]));
  return { agent, view: new HostView(agent.client, sshd.alias) };
}

test("the first connect copies the agent over, and sessions and terminals work there", async ({
  box,
  model,
  sshd,
  view,
}) => {
  const cwd = join(sshd.home, ODD);
  box.write({ "笔记.txt": "needle\n" }, cwd);
  expect(await view.connect()).toMatchObject({ state: "connected" });
  expect(view.statuses.flatMap((status) => status.stage ?? [])).toEqual([
    "connecting",
    "checking",
    "copying",
    "starting",
  ]);
  const remote = await view.open();
  expect(await remote.request("folder/pick", { path: `~/${ODD}` })).toBe(cwd);
  model.script(call("Grep", { pattern: "needle" }), "Found.");
  const chat = await Watcher.create(remote, { cwd });
  await chat.turn("Look");
  expect(lastText(model)).toContain("笔记.txt");
  expect(outline(chat)).toEqual(["user: Look", "Grep: done", "text: Found."]);
  expect(await sessionsOf(view.local)).toEqual([]);

  const terminal = await remote.request("terminal/open", { cwd });
  await remote.request("terminal/write", { ...terminal, data: "echo $((6 * 7))$PWD\n" });
  for (let shown = ""; !shown.includes(`42${cwd}`);) shown += (await remote.request("terminal/read", terminal)).data;

  expect(statSync(sshd.daemonFile("")).mode & 0o777).toBe(0o700);
  expect(statSync(sshd.daemonFile("socket")).mode & 0o777).toBe(0o600);
  expect(globSync(".wave/deck/remote/builds/*", { cwd: sshd.home })).toHaveLength(1);
  expect(globSync(".wave/deck/remote/builds/*/webview", { cwd: sshd.home })).toEqual([]);
  expect(sshd.connections).toBe(1);

  // The next agent connects by itself, and the warm host needs no other stage.
  const next = new HostView(box.stdio().client, sshd.alias);
  await next.local.request("host/list", {});
  expect(await sessionsOf(await next.open())).toMatchObject([{ cwd, title: "Look" }]);
  expect(next.statuses.map(({ state }) => state)).toEqual(["connecting", "connected"]);
});

test("a view that is itself a channel reaches the host, also with a large message", async ({ box, sshd }) => {
  withWavedeck(sshd);
  const view = new HostView(channelsOf(box.stdio().client).open("view"), sshd.alias);
  await view.connect();
  const remote = await view.open();
  const base64 = Buffer.alloc(5_000_000, "附件").toString("base64");
  const { id } = await remote.request("attachment/put", { name: "a.bin", mediaType: "text/plain", base64 });
  expect((await remote.request("attachment/get", { id })).base64 === base64).toBe(true);
  expect(existsSync(join(box.home, ".wave/deck/attachments"))).toBe(false);
});

test("a link cut mid-stream and mid-approval comes back with nothing missing or doubled", async ({
  model,
  sshd,
  view,
}) => {
  const { remote, chat } = await chatOn(view, sshd);
  const [second, third] = [gate(), gate()];
  async function* words() {
    yield "One ";
    yield second.opened.then(() => "two ");
    yield third.opened.then(() => "three.");
  }
  model.script({ text: words(), ...touch }, "Made.");
  await chat.send("Go", { id: "first" });
  await chat.until(() => outline(chat).includes("text: One "));
  sshd.network = "refusing";
  sshd.drop();
  expect((await view.until("failed")).problem.code).toBe("hostUnreachable");
  second.open();
  await expect.poll(() => sshd.connections).toBeGreaterThan(1);
  sshd.network = "up";

  const again = await view.open(remote.link);
  const resumed = await Watcher.attach(again, chat.sessionId);
  await resumed.send("Go", { id: "first" });
  third.open();
  await resumed.until(() => resumed.state.asks[0]);
  sshd.drop();

  const last = await Watcher.attach(await view.open(again.link), chat.sessionId);
  expect(await sessionsOf(last.client)).toMatchObject([{ status: "waiting" }]);
  await answerNext(last, { type: "once" });
  await last.idle();
  expect(outline(last)).toEqual(["user: Go", "text: One two three.", "Bash: done", "text: Made."]);
  expect(existsSync(join(sshd.project, "made"))).toBe(true);
  expect(model.requests).toHaveLength(2);
});

test("a link that died while the laptop slept is replaced on waking", async ({ box, sshd }) => {
  box.write({
    "sleep.cjs": `process.on("SIGUSR2", () => { const { now } = Date; Date.now = () => now() + 3600e3; });`,
  });
  const agent = box.stdio({ NODE_OPTIONS: `--require ${join(box.project, "sleep.cjs")}` });
  const view = new HostView(agent.client, sshd.alias);
  const { remote } = await chatOn(view, sshd);
  sshd.mute();
  agent.process.kill("SIGUSR2");
  expect((await view.until("failed")).problem.message).toContain("after sleep");
  await view.open(remote.link);
});

test("a turn outlives the laptop's agent; the daemon then exits, and the result stays unread", async ({
  box,
  model,
  sshd,
}) => {
  sshd.env.WAVE_DAEMON_IDLE_SECONDS = "3";
  const agent = box.stdio();
  const { chat } = await chatOn(new HostView(agent.client, sshd.alias), sshd);
  const finish = gate();
  model.script({ text: "Done overnight.", hold: finish.opened });
  await chat.send("Long task");
  await model.request(0);
  await agent.kill("SIGKILL");
  finish.open();
  await expect.poll(() => sshd.daemonPid()).toBeUndefined();

  sshd.env.WAVE_DAEMON_IDLE_SECONDS = "60";
  const morning = new HostView(box.stdio().client, sshd.alias);
  await morning.connect();
  const remote = await morning.open();
  expect(await sessionsOf(remote)).toMatchObject([{ status: "idle", unread: true }]);
  expect(outline(await Watcher.attach(remote, chat.sessionId))).toEqual(["user: Long task", "text: Done overnight."]);
});

test("a killed daemon is started anew, and its turn shows as interrupted", async ({ model, sshd, view }) => {
  const { remote, chat } = await chatOn(view, sshd);
  model.script({ text: "Half", hold: never });
  await chat.send("Go");
  await model.request(0);
  await sshd.killDaemon();
  const again = await view.open(remote.link);
  expect(await sessionsOf(again)).toMatchObject([{ status: "idle" }]);
  const resumed = await Watcher.attach(again, chat.sessionId);
  expect(outline(resumed)).toEqual(["user: Go", "notice: interrupted"]);
  await resumed.turn("Again");
  expect(outline(resumed).at(-1)).toBe("text: OK");
});

test("a newer build answers an older daemon's approval, and replaces it only once it is idle", async ({
  box,
  model,
  sshd,
  view,
}) => {
  const old = release(box, sshd, "0.0.1");
  const { chat } = await chatOn(old.view, sshd);
  model.script(touch, "Made.");
  await chat.send("Go");
  await chat.until(() => chat.state.asks[0]);
  const pid = sshd.daemonPid();

  const { daemon } = await view.connect();
  expect(daemon).toMatchObject({
    version: "0.0.1",
    clients: 1,
    sessions: [{ title: "Go", asks: [{ command: "touch made" }] }],
  });
  const host = sshd.alias;
  await expect(view.local.request("host/replace", { host })).rejects.toMatchObject({ code: "busy" });
  expect(sshd.daemonPid()).toBe(pid);
  await old.agent.kill();
  const askId = daemon.sessions[0].asks[0].id;
  await view.local.request("host/answer", { host, sessionId: chat.sessionId, askId, answer: { type: "once" } });

  const resumed = await Watcher.attach(await view.open(), chat.sessionId);
  expect(outline(resumed)).toEqual(["user: Go", "Bash: done", "text: Made."]);
  expect(sshd.daemonPid()).not.toBe(pid);

  // The older build leaves a daemon that is in use alone, until its user insists.
  const back = release(box, sshd, "0.0.2").view;
  expect(await back.connect()).toMatchObject({ state: "otherBuild", daemon: { sessions: [] } });
  model.script({ hold: never });
  await resumed.send("More");
  await back.until("otherBuild", (status) => status.daemon.sessions.length === 1);
  await view.local.request("host/disconnect", { host });
  await back.local.request("host/replace", { host, stopTurns: true });
  expect(outline(await Watcher.attach(await back.open(), chat.sessionId)).at(-1)).toBe("notice: stopped");
});

test("of two releases that are connected at once, the newer gets the daemon and keeps it", async ({
  box,
  sshd,
  view,
}) => {
  const old = release(box, sshd, "0.0.1").view;
  await chatOn(old, sshd);
  await view.connect();
  await old.until("otherBuild", ({ daemon }) => daemon.clients === 1);
  expect(await sessionsOf(await view.open())).toEqual([]);
  expect(old.statuses.at(-1)).toMatchObject({ state: "otherBuild" });
});

test("two laptops that lose their daemon share the next one", async ({ box, sshd, view }) => {
  const { remote, chat } = await chatOn(view, sshd);
  await chat.turn("Hi");
  const other = new HostView(box.stdio().client, sshd.alias);
  await other.connect();
  const { link } = await other.open();
  await sshd.killDaemon();
  const [first, second] = await Promise.all(
    [view.open(remote.link), other.open(link)].map(async (client) => Watcher.attach(await client, chat.sessionId)),
  );
  await first.turn("Again");
  await second.until(() => outline(second).length === 4);
});

test("a forwarded ssh-agent serves the daemon's commands over each new link", async ({ box, model, sshd, skip }) => {
  skip(Buffer.byteLength(sshd.home) > 63, "The temporary folder's path is too long for a socket.");
  const socket = join(box.root, "agent");
  await once(box.spawn("ssh-agent", ["-D", "-a", socket]).process.stdout, "data");
  appendFileSync(join(box.home, ".ssh/config"), "  ForwardAgent yes\n");
  const view = new HostView(box.stdio({ SSH_AUTH_SOCK: socket }).client, sshd.alias);
  const { remote } = await chatOn(view, sshd);
  sshd.drop();
  const chat = await Watcher.create(await view.open(remote.link), { cwd: sshd.project, mode: "bypassPermissions" });
  model.script(call("Bash", { command: "ssh-add -l" }));
  await chat.turn("Push");
  expect(lastText(model)).toContain("The agent has no identities");
});

test("a key reaches the host only when the user asks", async ({ model, sshd, view }) => {
  const apiKey = "sk-only-on-the-laptop-123456";
  const provider = { id: "mine", name: "Mine", api: "openai-chat", baseURL: model.url, apiKey } as const;
  await view.local.request("provider/save", { provider, models: [], model: "scripted-2" });
  const copy = () => view.local.request("host/copyProvider", { host: sshd.alias, provider: "mine" });
  await expect(copy()).rejects.toMatchObject({ code: "hostUnreachable" });
  const { chat } = await chatOn(view, sshd);
  expect(existsSync(join(sshd.home, ".wave/deck/providers.json"))).toBe(false);
  const setup = await copy();
  expect(JSON.stringify(setup)).not.toContain(apiKey);
  expect(setup.model).toEqual({ provider: "mine", model: "scripted-2" });
  await chat.turn("Hi");
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${apiKey}`);
});

test("wavedeck run works on a host, and passes on its output, exit code and Ctrl+C", async ({ box, model, sshd }) => {
  const cwd = join(sshd.home, ODD);
  box.write({ "a.txt": "" }, cwd);
  withWavedeck(sshd);
  const on = ["--host", sshd.typed, "--cwd", `~/${ODD}`];
  model.script(touch, "做完了。");
  const first = await box.cli(["run", `Say "it's" $HOME`, ...on, "--permission-mode", "bypassPermissions", "--json"]);
  expect(first).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(first.stdout)).toMatchObject({ cwd, text: "做完了。" });
  expect(model.requests[0].messages.at(-1).text).toContain(`Say "it's" $HOME`);
  expect(existsSync(join(cwd, "made"))).toBe(true);

  model.script({ hold: never });
  const running = box.start(["run", "Wait", ...on, "--continue", "--json"]);
  const ended = finished(running);
  await model.request(2);
  running.process.kill("SIGINT");
  const { code, stdout } = await ended;
  expect(code).toBe(130);
  expect(JSON.parse(stdout)).toMatchObject({
    sessionId: JSON.parse(first.stdout).sessionId,
    error: { code: "stopped" },
  });

  const missing = await box.cli(["run", "Hi", "--host", sshd.alias, "--cwd", "gone"]);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining(`${sshd.home}/gone does not exist`) });
  expect(await box.cli(["run", "Hi", "--host", sshd.alias])).toMatchObject({ code: 2 });
  sshd.network = "refusing";
  const down = await box.cli(["run", "Hi", ...on, "--json"]);
  expect([down.code, JSON.parse(down.stdout).error.code]).toEqual([1, "hostUnreachable"]);
});

test("in a terminal, a run on a host shows its words as they come, and cannot drive the terminal", async ({
  box,
  model,
  sshd,
}) => {
  withWavedeck(sshd);
  const seen = gate();
  async function* words() {
    yield "Early ";
    yield seen.opened.then(() => "\x1b]52;c;AAAA\x07late.");
  }
  model.script({ text: words() });
  const args = [builtAgent, "run", "Hi", "--host", sshd.alias, "--cwd", "project"];
  const terminal = spawnInTerminal(process.execPath, args, { cwd: box.project, env: box.env });
  onTestFinished(() => terminal.kill("SIGKILL"));
  let shown = "";
  terminal.onData((text) => {
    shown += text;
    if (shown.includes("Early")) seen.open();
  });
  await expect.poll(() => shown).toContain("late.\r\n");
  expect(shown).toBe("Early ]52;c;AAAAlate.\r\n");
});
