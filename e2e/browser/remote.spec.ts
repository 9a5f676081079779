import { hash } from "node:crypto";
import { once } from "node:events";
import { existsSync, globSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { anotherRelease, nodeArchive, withOldNode, withWavedeck } from "../src/host-setups.ts";
import { Organisation } from "../src/organisation.ts";
import { gitIn } from "../src/repository.ts";
import { Sshd } from "../src/sshd.ts";
import { dialog, inDialog, openChanges, panel, read, rewindTo, turn, write } from "./editing.ts";
import { type App, test as base, bash, expect, gate, halves, never, PIXEL } from "./fixtures.ts";
import { IdeHost } from "./ide-host.ts";
import { expectAccessible, expectTree, fromRowMenu, headings, mark, row, search, storeTree } from "./sessions.ts";

const ODD = `我的 "app" 's $dir`;

const test = base.extend<{ sshd: Sshd }>({
  sshd: [
    async ({ box, model }, use) => {
      const sshd = await Sshd.start(box, { home: "张 三's home" });
      sshd.connect(model);
      await use(sshd);
      await sshd.dispose();
    },
    { auto: true },
  ],
});

const notice = (app: App) => app.page.getByText("Reconnecting to devbox…");
const awayHosts = (app: App) => app.sessions.getByRole("list", { name: "Hosts that are not connected" });

async function pickHost(app: App, name: string) {
  await app.page.getByRole("button", { name: /^Host: / }).click();
  await app.page
    .getByRole("list", { name: "Hosts" })
    .getByRole("button", { name: RegExp(`^${name}`) })
    .click();
}

async function pickFolder(app: App, path: string) {
  await app.button("Choose a folder").click();
  await dialog(app).getByRole("combobox").fill(path);
  await inDialog(app, "Open").click();
  await expect(app.composer).toBeFocused();
}

async function openOnHost(app: App, sshd: Sshd) {
  withWavedeck(sshd);
  await app.open();
  await pickHost(app, "devbox");
  await pickFolder(app, "~/project");
}

async function unplug(app: App, sshd: Sshd) {
  sshd.network = "refusing";
  sshd.drop();
  await expect(notice(app)).toBeVisible();
}

/** Word that the network is back cuts the back-off short. */
async function plugIn(app: App, sshd: Sshd) {
  sshd.network = "up";
  await expect(async () => {
    await app.page.evaluate(() => dispatchEvent(new Event("online")));
    await expect(app.page.locator(".away-hosts")).toHaveCount(0, { timeout: 500 });
  }).toPass();
}

test("the first connect leads to a session on the host, where every feature works", async ({
  app,
  page,
  box,
  model,
  sshd,
}) => {
  const folder = join(sshd.home, ODD);
  box.write({ "a.txt": "first\n" }, folder);
  box.write(
    {
      ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
      ".wave/settings.json": JSON.stringify({ permissions: { defaultMode: "acceptEdits" } }),
    },
    sshd.home,
  );
  const git = gitIn(box, folder);
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=First");
  storeTree(box, { project: ["Local work"] });

  await app.open();
  expect(sshd.connections).toBe(0);
  await app.composer.fill("Typed early");
  await app.button("Host: This machine").click();
  await expectAccessible(app);
  await page.keyboard.type("dev");
  await page.keyboard.press("Enter");
  await app.button("Choose a folder").click();
  await expect(dialog(app)).toContainText("Choose a folder on devbox");
  await page.getByRole("option", { name: ODD }).click();
  await inDialog(app, "Open").click();
  await expect(app.composer).toHaveValue("Typed early");
  await expect(app.button("Branch: main")).toBeVisible();
  await expectAccessible(app);

  await page.locator("input[type=file]").setInputFiles({ name: "图 1.png", mimeType: "image/png", buffer: PIXEL });
  await expect(app.button("Remove 图 1.png")).toBeVisible();
  await turn(app, model, "Far work", write("笔记 1.txt", "far"));
  await turn(app, model, "Second step", write("second.txt", "2"));
  const worktree = git("worktree", "list", "--porcelain")
    .match(/^worktree (.+)/gm)[1]
    .slice("worktree ".length);
  expect(worktree).toContain(sshd.home);
  expect(read(worktree, "笔记 1.txt")).toBe("far");
  await expectTree(app, ["project", "Local work", ODD, "devbox", "Far work"]);
  await rewindTo(app, "Second step");
  await inDialog(app, "Rewind").click();
  await expect(app.composer).toHaveValue("Second step");
  expect(existsSync(join(worktree, "second.txt"))).toBe(false);
  await openChanges(app, "1 file");
  await expect(panel(app)).toContainText("笔记 1.txt");
  await page.keyboard.press("Escape");

  await fromRowMenu(app, "Far work", "Rename");
  await dialog(app).getByRole("textbox").fill("Renamed");
  await page.keyboard.press("Enter");
  await expect(dialog(app)).toBeHidden();
  await app.composer.fill("/resume");
  await app.composer.press("Enter");
  await expect(dialog(app).getByRole("listitem")).toHaveText([/Renamed/]);
  await page.keyboard.press("Escape");

  await fromRowMenu(app, "Local work", "Open beside");
  await page.reload();
  await expect(headings(app)).toHaveText(["Renamed", "Local work"]);
  await expect(app.conversation.first()).toContainText("Done with Far work.");
  await expect(row(app, "Renamed")).toBeVisible();
  await search(app).fill("work.");
  await expect(page.locator(".hit-folder")).toHaveCount(2);
  await expect(page.locator(".hit", { hasText: "Done with Far" })).toContainText("devbox");
  await expectAccessible(app);
  await search(app).fill("");

  await app.button("History").click();
  const conversations = page.getByRole("listbox", { name: "Conversations" }).getByRole("option");
  await expect(conversations).toHaveText([/Local work/]);
  await pickHost(app, "devbox");
  await expect(conversations).toHaveText([/Renamed/]);
  await app.button("New terminal").click();
  const terminals = page.getByRole("region", { name: "Terminals" });
  await expect(terminals.getByRole("textbox")).toBeFocused();
  await page.keyboard.type('echo "[$(basename "$HOME")]"\n');
  await expect(terminals).toContainText(/\[张\s*三\s*'s home\]/);
  await expectAccessible(app);
  await app.button("Back to the chat").click();

  await fromRowMenu(app, "Renamed", "Delete");
  await expect(dialog(app)).toContainText("笔记 1.txt");
  await inDialog(app, "Delete").click();
  await app.button("Recently deleted devbox").click();
  await app.button("Restore Renamed").click();
  await expect(row(app, "Renamed")).toBeVisible();
  expect(read(worktree, "笔记 1.txt")).toBe("far");
});

test("a link that is cut mid-stream or mid-approval loses and doubles nothing", async ({
  app,
  page,
  box,
  model,
  sshd,
}) => {
  const pause = gate();
  model.script(
    { text: halves("First half. ", pause.opened, "Second half."), calls: [bash("echo once >> log")] },
    "Ran.",
  );
  await openOnHost(app, sshd);
  await app.send("Go");
  await app.shows("First half.");
  await unplug(app, sshd);
  await expect(mark(app, "Go")).toHaveAccessibleName("Unknown until its host is back");
  await expect(page.getByText("Working…")).toBeHidden();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expectAccessible(app);
  await app.send("/resume");
  await expect(dialog(app).getByRole("alert")).toContainText("There is no connection to devbox.");
  await page.keyboard.press("Escape");
  pause.open();
  await plugIn(app, sshd);
  await expect(app.button("Allow once")).toBeVisible();
  await expect(app.conversation.getByText(/half/)).toHaveText(["First half. Second half."]);

  await unplug(app, sshd);
  await expect(app.button("Allow once")).toBeHidden();
  await app.composer.fill("Typed while away");
  await expect.poll(() => globSync(".wave/deck/drafts/held-*", { cwd: box.home })).toHaveLength(1);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("The host cannot be reached");
  await expect(app.composer).toHaveValue("Typed while away");
  await plugIn(app, sshd);
  await expect(app.button("Allow once")).toBeVisible();
  await expect(app.composer).toHaveValue("Typed while away");

  await app.sessions.getByRole("button", { name: /board/i }).click();
  await expect(page.locator(".card-link")).toContainText("project · devbox");
  await app.button("Allow once").click();
  await row(app, "Go").click();
  await app.answered("Ran.");
  expect(read(sshd.project, "log")).toBe("once\n");
  expect(model.requests).toHaveLength(2);
});

test("a message whose receipt is lost with the link is not offered again", async ({ app, page, model, sshd }) => {
  let deaf = false;
  await page.routeWebSocket(/./, (socket) => {
    const agent = socket.connectToServer();
    agent.onMessage((text) => (deaf && text.includes('"host/data"')) || socket.send(text));
    socket.onMessage((text) => {
      deaf ||= text.includes("session/send");
      agent.send(text);
    });
  });
  await openOnHost(app, sshd);
  await app.composer.fill("First");
  await app.composer.press("Enter");
  await expect.poll(() => model.requests).toHaveLength(1);
  await unplug(app, sshd);
  await expect(app.composer).toHaveValue("First");
  deaf = false;
  await plugIn(app, sshd);
  await app.answered("OK");
  await expect(app.composer).toHaveValue("");

  // By the time the link is back, the message lies before the newest page.
  const reads = Array.from({ length: 40 }, (_, at) => ({ name: "Read", input: { file_path: `${at}.txt` } }));
  model.script({ calls: reads }, "Heard you.");
  await app.send("Second");
  await expect.poll(() => model.requests).toHaveLength(3);
  await unplug(app, sshd);
  await expect(app.composer).toHaveValue("Second");
  await fromRowMenu(app, "First", "Rename");
  await dialog(app).getByRole("textbox").fill("Unsaved");
  await page.keyboard.press("Enter");
  await expect(dialog(app)).toContainText("There is no connection to devbox.");
  await page.keyboard.press("Escape");
  await expect(row(app, "First")).toBeVisible();
  deaf = false;
  await plugIn(app, sshd);
  await app.answered("Heard you.");
  await expect(app.composer).toHaveValue("");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a killed daemon leaves nothing running, and a killed local agent stops nothing", async ({ app, model, sshd }) => {
  const pause = gate();
  model.script({ text: halves("Doomed", never, "") }, { text: halves("Back", pause.opened, " at work.") });
  await openOnHost(app, sshd);
  await app.send("Go");
  await app.shows("Doomed");
  await sshd.killDaemon();
  await expect(app.button("Continue")).toBeVisible();
  await expect(mark(app, "Go")).toHaveCount(0);
  await app.button("Continue").click();
  await app.shows("Back");
  await app.killAgent();
  pause.open();
  await app.restartAgent();
  await app.answered("Back at work.");
});

test("a host that does not answer says so everywhere, and local work goes on", async ({ app, page, sshd }) => {
  withWavedeck(sshd);
  sshd.network = "silent";
  await app.open();
  await pickHost(app, "devbox");
  await expect(page.getByText("Connecting to devbox…")).toBeVisible();
  await expect(app.sessions).not.toContainText("No conversations");
  await expectAccessible(app);
  await pickHost(app, "This machine");
  await app.send("Local hello");
  await app.answered("OK");

  sshd.network = "refusing";
  sshd.drop();
  await expect(awayHosts(app)).toContainText("Unreachable");
  await search(app).fill("hello");
  await expect(page.locator(".hit")).toHaveCount(1);
  await expect(app.sessions).toContainText("Could not search devbox");
  await awayHosts(app)
    .getByRole("button", { name: /^devbox/ })
    .click();
  await expect(page.getByRole("alert")).toContainText("The host cannot be reached");
  await expect(app.composer).toBeDisabled();
  await expectAccessible(app);
  for (const name of ["History", "Settings"]) {
    await app.button(name).click();
    await expect(app.button("Host: devbox")).toBeVisible();
    await expect(page.getByRole("alert")).toContainText("The host cannot be reached");
    await expectAccessible(app);
    await page.getByRole("button", { name: /^Back/ }).click();
  }

  await app.button("Disconnect from devbox").click();
  await expect(awayHosts(app)).toBeHidden();
  sshd.network = "up";
  await app.button("Connect").click();
  await expect(app.button("Choose a folder")).toBeVisible();
});

test("a first host is typed in, and gets a key only when the user asks", async ({ app, page, box, model, sshd }) => {
  const remoteFiles = () =>
    globSync(".wave/{,deck/}*.json", { cwd: sshd.home })
      .map((file) => read(sshd.home, file))
      .join();
  const knownHosts = read(box.home, ".ssh/known_hosts");
  box.write({ ".ssh/config": "", ".ssh/known_hosts": "" }, box.home);
  box.env.WAVE_API_KEY = "sk-local-secret";
  delete sshd.env.WAVE_BASE_URL;
  delete sshd.env.WAVE_MODEL;
  withWavedeck(sshd);
  await app.open();
  await expect(page.getByRole("button", { name: /^Host: / })).toBeHidden();
  await page.getByRole("button", { name: /project/ }).click();
  await app.button("Another machine…").click();
  const field = page.getByRole("textbox", { name: /^Find a host/ });
  await expect(field).toBeFocused();
  await field.fill("two words");
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("two words");
  await field.fill(sshd.typed);
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("This host is not known yet");
  box.write({ ".ssh/known_hosts": knownHosts }, box.home);
  await app.button("Try again").click();

  await page.getByRole("button", { name: /^Copy .* to / }).click();
  await expect(dialog(app)).toContainText("Its API key will be stored");
  await expectAccessible(app);
  expect(remoteFiles()).not.toContain("sk-local-secret");
  await inDialog(app, "Copy").click();
  await pickFolder(app, "~/project");
  expect(remoteFiles()).toContain("sk-local-secret");
  await page.reload();
  await turn(app, model, "Hello");

  await app.button("Settings").click();
  await expect(page.getByText(`These are the settings of ${sshd.typed}.`)).toBeVisible();
  await page.getByRole("textbox", { name: "Context length", exact: true }).fill("123");
  await app.button("Save").click();
  await expect(app.button("Reset Context length")).toBeVisible();
  expect([sshd.home, box.home].map((home) => existsSync(join(home, ".wave/settings.json")))).toEqual([true, false]);
  await page.getByRole("tab", { name: "Models" }).click();
  await expectAccessible(app);
  await pickHost(app, "This machine");
  await expect(page.getByText("These are the settings of")).toBeHidden();
  await page.getByRole("tab", { name: "Global" }).click();
  await expect(page.getByRole("textbox", { name: "Context length", exact: true })).toHaveValue("");
  await app.button("Host: This machine").click();
  await app.button(`Remove ${sshd.typed} from the list`).click();
  await expect(page.getByRole("button", { name: /^Host: / })).toBeHidden();
});

test("the extension tabs show the host's own skills, subagents, hooks and servers", async ({
  app,
  page,
  box,
  sshd,
}) => {
  for (const [home, place] of [
    [box.home, "near"],
    [sshd.home, "far"],
  ]) {
    const settings = { hooks: { Stop: [{ hooks: [{ type: "command", command: `echo ${place}-hook` }] }] } };
    const files = {
      [`.wave/skills/${place}-skill/SKILL.md`]: "---\ndescription: Tags a release\n---\nTag it.",
      [`.wave/agents/${place}-agent.md`]: "---\ndescription: Reviews\n---\nReview.",
      ".wave/mcp.json": JSON.stringify({ mcpServers: { [`${place}-server`]: { command: "false" } } }),
      ".wave/settings.json": JSON.stringify(settings),
    };
    box.write(files, home);
  }
  await openOnHost(app, sshd);
  await app.button("Settings").click();
  const shown = page.getByRole("tabpanel").first();
  for (const [tab, name] of Object.entries({ Skills: "skill", Subagents: "agent", Hooks: "hook", MCP: "server" })) {
    await page.getByRole("tab", { name: RegExp(`^${tab}`) }).click();
    await expect(shown).toContainText(`far-${name}`);
    await expect(shown).not.toContainText("near-");
  }
  await pickHost(app, "This machine");
  await expect(shown).toContainText("near-server");
  await expect(shown).not.toContainText("far-");
});

test("a login page that a host names is opened only if it is on the web", async ({ app, page, box, model, sshd }) => {
  const server = await Organisation.start(model);
  try {
    box.write({ ".wave/settings.json": JSON.stringify({ env: { WAVE_SERVER_URL: server.url } }) }, sshd.home);
    await page.routeWebSocket(/./, (socket) =>
      socket
        .connectToServer()
        .onMessage((text) => socket.send(text.replace('{\\"url\\":\\"http', '{\\"url\\":\\"file+'))),
    );
    await openOnHost(app, sshd);
    await app.composer.fill("/login");
    await app.composer.press("Enter");
    await expect(dialog(app).getByRole("alert")).toContainText("no web address");
    await expect(app.button("Open the login page")).toBeHidden();
  } finally {
    server.close();
  }
});

test("a host without Node gets one when the user agrees", async ({ app, page, box, sshd }) => {
  withOldNode(box, sshd);
  const { name, archive } = nodeArchive(box);
  const sums = `${hash("sha256", archive)}  ${name}.tar.gz\n`;
  const download = gate();
  await using mirror = createServer(async ({ url }, response) => {
    await download.opened;
    response.setHeader("connection", "close").end(url.endsWith(".txt") ? sums : archive);
  });
  await once(mirror.listen(0, "127.0.0.1"), "listening");
  box.env.NODEJS_ORG_MIRROR = `http://127.0.0.1:${mirror.address().port}`;
  await app.open();
  await pickHost(app, "devbox");
  await expect(page.getByText("Node.js v18.19.0 on devbox is too old")).toBeVisible();
  await expect(awayHosts(app)).toContainText("Needs Node.js");
  await expectAccessible(app);
  await app.button("Install Node.js").click();
  await expect(page.getByText("Downloading the Node.js runtime…")).toBeVisible();
  download.open();
  await expect(app.button("Choose a folder")).toBeVisible();
});

test("after an update, the old daemon's approval is answered, and it is then replaced", async ({
  app,
  page,
  box,
  model,
  sshd,
}) => {
  model.script({ calls: [bash("touch made")] }, "Finished under the old build.");
  await openOnHost(app, sshd);
  await app.send("Long task");
  await expect(app.button("Allow once")).toBeVisible();
  const oldDaemon = sshd.daemonPid();

  await app.killAgent();
  box.spawn(process.execPath, [anotherRelease(box, "99.0.0"), "serve", "--no-open", "--port", String(app.server.port)]);

  await expect(page.getByText(/^Another build of Wavedeck/)).toBeVisible();
  await expect(awayHosts(app)).toContainText("Waits for you");
  await app.button("Replace now").click();
  await expect(dialog(app)).toContainText("This stops 1 session on devbox");
  await inDialog(app, "Cancel").click();
  await expectAccessible(app);
  await app.button("Allow once").click();
  await app.answered("Finished under the old build.");
  expect(existsSync(join(sshd.project, "made"))).toBe(true);
  expect(sshd.daemonPid()).not.toBe(oldDaemon);
});

test("an IDE is never handed a path of another machine", async ({ app, page, box, model, sshd }) => {
  await page.setViewportSize({ width: 380, height: 800 });
  box.connect(model);
  box.write({ "cart.ts": "" });
  withWavedeck(sshd);
  const ide = new IdeHost(page, box);
  await ide.startAgent();
  await ide.show();
  await ide.tell("ide/activeFile", { path: join(box.project, "cart.ts") });
  await expect(app.button("Remove cart.ts")).toBeVisible();
  await pickHost(app, "devbox");
  await pickFolder(app, "~/project");
  await expect(app.button("Remove cart.ts")).toBeHidden();

  model.script({ calls: [write("cart.ts", "far")] }, "See `cart.ts:1`.\n\n```sh\nnpm test\n```");
  await app.send("Write it");
  await expect(app.button("Allow once")).toBeVisible();
  await expect(app.button("Show in the diff viewer")).toBeHidden();
  await expectAccessible(app);
  await app.button("Allow once").click();
  await app.answered("npm test");
  await ide.reload();
  await app.shows("npm test");
  await expect(page.getByRole("button", { name: /in the editor|diff viewer|Run in Terminal/ })).toHaveCount(0);
  await expect(app.conversation.getByRole("link")).toHaveCount(0);
  expect([read(sshd.project, "cart.ts"), read(box.project, "cart.ts")]).toEqual(["far", ""]);
  expect(ide.asked).toEqual([]);

  await app.button("New chat").click();
  await expect(app.button("Host: This machine")).toBeVisible();
});
