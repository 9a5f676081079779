import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { finished, repositoryRoot } from "../src/harness.ts";
import { startSite } from "../src/mcp.ts";
import { folderWith, greeter, publish, shop, under } from "../src/plugins.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, test as base } from "./fixtures.ts";

const test = base.extend<{ plugins: ReturnType<typeof pluginsOf> }>({
  plugins: ({ agent, box, model }, use) => use(pluginsOf(agent.client, box, model)),
});

function pluginsOf(client, box, model) {
  const ask = (method, params = {}) => client.request(method, { cwd: box.project, ...params });
  const greetings = (text) => [...text.matchAll(/<<(.+?)>>/g)].map(([, greeting]) => greeting).sort();
  return {
    ask,
    install: (source, layer = undefined) => ask("plugin/install", { source, layer }),
    list: async () => (await ask("plugin/list")).plugins,
    turn: (id, value, layer = "user") =>
      ask("settings/save", { layer, changes: [{ key: `enabledPlugins.${id}`, action: "set", value }] }),
    open: (cwd = box.project) => Watcher.create(client, { cwd }),
    trust: async () => ask("trust/accept", { digest: (await ask("settings/get")).trust.digest }),
    /** What the plugins add to the session's next prompt. */
    async heard(chat) {
      await chat.turn("Go");
      const { messages } = model.requests.at(-1);
      return greetings(
        allText({ messages: messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1) }),
      );
    },
    async run(env = {}) {
      const { stderr } = await box.cli(["run", "Go"], { env });
      return { stderr, heard: greetings(allText(model.requests.at(-1))) };
    },
  };
}

const copies = (box) => readdirSync(join(box.home, ".wave/deck/plugins/copies")).filter((name) => !name.includes("."));
const treeOf = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => [
    name,
    lstatSync(join(folder, name)).mtimeMs,
  ]);
const changed = (chat) => chat.until(() => chat.state.pluginNews?.type === "changed");

test("a change only raises a notice, and a session keeps its files until it reloads", async ({
  box,
  plugins,
  chat,
}) => {
  const { url } = publish(box, "hello", greeter("hello"));
  const id = "hello@direct";
  expect(await plugins.install(url)).toEqual({ id });
  await changed(chat);
  expect(await plugins.heard(chat)).toEqual([]);
  expect(await plugins.heard(await plugins.open())).toEqual(["hello 1.0.0"]);

  await chat.send("/reload-plugins");
  await chat.until(() => chat.state.pluginNews?.type === "reloaded");
  expect(chat.state.pluginNews).toEqual({ type: "reloaded", names: ["hello"], problems: [] });
  expect(await plugins.ask("plugin/update", { id })).toEqual({ changed: false });
  expect(await plugins.heard(chat)).toEqual(["hello 1.0.0"]);
  expect(chat.state.pluginNews).toBeNull();

  await plugins.turn(id, false);
  await changed(chat);
  await plugins.turn(id, true);
  await chat.until(() => !chat.state.pluginNews);

  // As in a view, this starts the watch on what other processes do.
  await plugins.ask("settings/get");
  publish(box, "hello", greeter("hello", "2.0.0"));
  const { client } = box.stdio();
  expect(await client.request("plugin/update", { id })).toEqual({ changed: true });
  await changed(chat);
  expect(await plugins.run()).toEqual({ stderr: "", heard: ["hello 2.0.0"] });
  await client.request("plugin/remove", { id });
  expect(await plugins.heard(chat)).toEqual(["hello 1.0.0"]);
  await chat.send("/reload-plugins");
  expect(await plugins.heard(chat)).toEqual([]);
  expect(await plugins.list()).toEqual([]);
});

test("a failed install or update says why, and leaves the old state whole", async ({ box, plugins }) => {
  const { url } = publish(box, "hello", greeter("hello"));
  await plugins.install(url);
  const state = async () => [await plugins.list(), copies(box), readFileSync(box.userSettings, "utf8")];
  const before = await state();
  publish(box, "hello", { ".claude-plugin/plugin.json": '{\n"name": "hello",\n"version" 2 }' });
  await expect(plugins.ask("plugin/update", { id: "hello@direct" })).rejects.toThrow("plugin.json, line 3");

  const refusals = [
    [`${url}#gone`, "couldn't find remote ref"],
    [`${url}#--upload-pack=x`, "is not a branch, tag or commit"],
    [`${url}-gone`, "Could not fetch"],
    ["what is this", "neither a git URL"],
    ["./nowhere", "does not exist"],
    [" ", "Name a folder"],
    ["a@nowhere", 'no marketplace "nowhere"'],
    [folderWith(box, "notes", { "README.md": "Hi" }), "is no plugin"],
    [folderWith(box, "shop", shop("shop", [])), "It is a marketplace"],
    [folderWith(box, "named", greeter("../up")), "name: expected letters"],
    [folderWith(box, "twin", greeter("hello")), "already installed from"],
  ];
  for (const [source, cause] of refusals) await expect(plugins.install(source)).rejects.toThrow(cause);
  box.write({ ".wave/settings.json": "{ broken" });
  await expect(plugins.install(folderWith(box, "late", greeter("late")), "project")).rejects.toThrow("line 1");
  rmSync(join(box.project, ".wave"), { recursive: true });
  expect(await state()).toEqual(before);
  expect((await plugins.run()).heard).toEqual(["hello 1.0.0"]);
});

test("a fetch that hangs ends at its limit or when cancelled, and shows no password", async ({ box }) => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const source = `http://me:hunter2@127.0.0.1:${server.address().port}/slow.git`;
  const cancel = new AbortController();
  const installing = box.stdio().client.request("plugin/install", { source }, cancel.signal);
  const [request] = await once(server, "request");
  const hungUp = new Promise((resolve) => request.socket.on("close", resolve));
  cancel.abort();
  await expect(installing).rejects.toThrow();
  await hungUp;

  const hasty = box.stdio({ WAVE_PLUGIN_GIT_TIMEOUT_MS: "200" }).client;
  const { message } = await hasty.request("plugin/install", { source }).catch((error) => error);
  expect(message).toMatch(/\[key hidden]@127.+more than 0.2 s/);
  await expect.poll(() => copies(box), { timeout: 15_000 }).toEqual([]);
});

test("a marketplace that is down is tried once for all its plugins, and shows no token", async ({ box, plugins }) => {
  using site = await startSite((_, response) => response.writeHead(503).end());
  const token = "token-in-place-of-a-name";
  box.writeSettings({
    marketplaces: { team: { source: { source: "git", url: site.origin.replace("//", `//${token}@`) } } },
    enabledPlugins: { "a@team": true, "b@team": true, "c@team": true },
  });
  const { stderr } = await plugins.run();
  expect([stderr.match(/could not be installed/g).length, site.requests.length]).toEqual([3, 1]);
  expect(JSON.stringify([stderr, await plugins.ask("settings/get"), await plugins.list()])).not.toContain(token);
});

test("a plugin's options come from the settings, and a missing one is named", async ({ box, plugins }) => {
  const command = 'echo "<<$CLAUDE_PLUGIN_OPTION_HOST $CLAUDE_PLUGIN_OPTION_API_KEY>>"';
  const userConfig = { host: { required: true }, api_key: { default: "none" } };
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command }] }] };
  await plugins.install(folderWith(box, "db", { ".claude-plugin/plugin.json": { name: "db", userConfig, hooks } }));
  const chat = await plugins.open();
  expect(await plugins.list()).toMatchObject([{ problems: [expect.stringContaining("option host has no value")] }]);
  const value = { host: "db.test", api_key: "key-of-the-database" };
  const changes = [{ key: "pluginConfigs.db@direct.options", action: "set", value }];
  await plugins.ask("settings/save", { layer: "user", changes });
  await changed(chat);
  await chat.send("/reload-plugins");
  expect(await plugins.heard(chat)).toEqual(["db.test [key hidden]"]);
  expect(await plugins.list()).toMatchObject([{ problems: [] }]);
  expect(JSON.stringify(await plugins.ask("settings/get"))).not.toContain(value.api_key);
});

test("a marketplace is added, installed from in every way, refreshed and removed", async ({ box, plugins }) => {
  const far = publish(box, "far", { ...greeter("far"), ...under("tools/deep", greeter("deep")) });
  const sha = far.git("rev-parse", "HEAD");
  publish(box, "far", greeter("far", "2.0.0"));
  const { ".claude-plugin/plugin.json": _, "hooks/hooks.json": hooks, ...bare } = greeter("bare");
  const listings = [
    { name: "near", version: "1.0.0", source: "./plugins/near" },
    { name: "far", source: { source: "url", url: far.url, sha } },
    { name: "deep", source: { source: "git-subdir", url: far.url, path: "tools/deep", ref: "main" } },
    { name: "wavy", source: publish(box, "wavy", greeter("wavy", "1.0.0", "wave")).url },
    { name: "bare", source: "./plugins/bare", strict: false, ...(hooks as object) },
    { name: "out", source: "../../../../../../../hello" },
    { name: "packed", source: { source: "npm", package: "packed" } },
    { source: "./nameless" },
  ];
  const files = {
    ...shop("shop", listings),
    ...under("plugins/near", greeter("near")),
    ...under("plugins/bare", bare),
  };
  const { url } = publish(box, "shop", files);
  expect(await plugins.ask("marketplace/add", { source: url })).toEqual({ name: "shop" });
  const [listed] = (await plugins.ask("plugin/list")).marketplaces;
  expect(listed).toMatchObject({ from: "user", source: url, problems: [expect.stringContaining("Plugin 8")] });
  expect(listed.offers).toHaveLength(7);

  await Promise.all(["near", "far", "deep", "wavy", "bare"].map((name) => plugins.install(`${name}@shop`)));
  await expect(plugins.install("out@shop")).rejects.toThrow("leads out of its folder");
  await expect(plugins.install("packed@shop")).rejects.toThrow('the type "npm"');
  await expect(plugins.install("other@shop")).rejects.toThrow('no plugin "other"');
  const impostor = folderWith(box, "impostor", shop("shop", [], "wave"));
  await expect(plugins.ask("marketplace/add", { source: impostor })).rejects.toThrow("already a marketplace");
  expect((await plugins.run()).heard).toEqual(["bare", "deep", "far", "near", "wavy"].map((name) => `${name} 1.0.0`));

  publish(box, "shop", {
    ...shop("shop", [{ ...listings[0], version: "1.1.0" }]),
    ...under("plugins/near", greeter("near", "1.1.0")),
  });
  await plugins.ask("marketplace/refresh", { name: "shop" });
  expect(await plugins.list()).toContainEqual(
    expect.objectContaining({ name: "near", version: "1.0.0", newer: "1.1.0" }),
  );
  await plugins.ask("plugin/update", { id: "near@shop" });
  await plugins.ask("marketplace/remove", { name: "shop" });
  expect((await plugins.ask("plugin/list")).marketplaces).toEqual([]);
  expect((await plugins.run()).heard).toContain("near 1.1.0");
  expect(copies(box)).toHaveLength(5);
});

test("links are followed within what was fetched, and no further", async ({ box, plugins }) => {
  const { greeting, ...rest } = greeter("linked");
  const folder = folderWith(box, "shop", {
    ...shop("shop", [{ name: "linked", source: "./a" }]),
    ...under("a", rest),
    "shared/greeting": greeting,
  });
  folderWith(box, "private", { note: "mine" });
  const links = { greeting: "../shared/greeting", inner: "hooks", outer: "../../private", loop: "..", gone: "nothing" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, "a", name));
  await plugins.ask("marketplace/add", { source: folder });
  await plugins.install("linked@shop");
  rmSync(folder, { recursive: true });
  const [{ root }] = await plugins.list();
  expect(readdirSync(root).sort()).toEqual([".claude-plugin", "greeting", "hooks", "inner"]);
  expect(existsSync(join(root, "inner/hooks.json"))).toBe(true);
  expect((await plugins.run()).heard).toEqual(["linked 1.0.0"]);
});

test("what Wave and Claude Code installed works, a broken one is listed, and their files stay", async ({
  box,
  plugins,
}) => {
  const [claude, wave] = [join(box.home, ".claude/plugins"), join(box.home, ".wave/plugins")];
  const offer = shop("theirs", [{ name: "one", source: "./one" }]);
  const { url } = publish(box, "theirs", { ...offer, ...under("one", greeter("one", "2.0.0")) });
  const installed = (name, more = {}) => [{ scope: "user", installPath: join(claude, "cache", name), ...more }];
  folderWith(box, "home/.claude", {
    "settings.json": { enabledPlugins: { "one@theirs": true, "bad@theirs": true, "idle@theirs": false } },
    "plugins/installed_plugins.json": {
      version: 2,
      plugins: {
        "one@theirs": installed("one"),
        "bad@theirs": installed("bad"),
        "idle@theirs": installed("idle"),
        "away@theirs": installed("away", { scope: "project", projectPath: "/elsewhere" }),
      },
    },
    "plugins/known_marketplaces.json": {
      theirs: { source: { source: "git", url }, installLocation: join(claude, "marketplaces/theirs") },
    },
    ...under("plugins/marketplaces/theirs", offer),
    ...under("plugins/cache/one", greeter("one")),
    ...under("plugins/cache/idle", greeter("idle")),
    "plugins/cache/bad/.claude-plugin/plugin.json": { name: "bad", skills: 7 },
  });
  folderWith(box, "home/.wave", {
    "settings.json": { enabledPlugins: { "two@waves": true, "sdd@builtin": true } },
    "plugins/installed_plugins.json": {
      plugins: [{ name: "two", marketplace: "waves", version: "1.0.0", cachePath: join(wave, "cache/two") }],
    },
    ...under("plugins/cache/two", { ...greeter("two", "1.0.0", "wave"), ".mcp.json": "{ oops" }),
  });
  const before = [treeOf(join(box.home, ".claude")), treeOf(wave)];

  const { stderr, heard } = await plugins.run();
  expect(heard).toEqual(["one 1.0.0", "two 1.0.0"]);
  expect(stderr).toMatch(/bad@theirs: .+skills: expected a path.+two@waves: .+\.mcp\.json, line 1/s);
  expect(await plugins.list()).toMatchObject([
    { id: "bad@theirs", status: "failed", problems: [expect.stringContaining("expected a path")] },
    { id: "idle@theirs", status: "off" },
    { id: "one@theirs", status: "on", installedBy: "claude", provides: ["hooks"] },
    { id: "two@waves", status: "on", installedBy: "wave" },
  ]);
  await expect(plugins.ask("plugin/remove", { id: "two@waves" })).rejects.toThrow("Turn it off instead");
  await plugins.turn("two@waves", false);
  await plugins.ask("plugin/update", { id: "one@theirs" });
  expect((await plugins.run()).heard).toEqual(["one 2.0.0"]);
  await plugins.ask("plugin/remove", { id: "one@theirs" });
  expect((await plugins.run()).heard).toEqual([]);
  expect([treeOf(join(box.home, ".claude")), treeOf(wave)]).toEqual(before);
});

test("a project's plugins are fetched only after trust, and stop when it ends", async ({ box, plugins }) => {
  const { url } = publish(box, "team", { ...shop("team", [{ name: "lint", source: "./" }]), ...greeter("lint") });
  folderWith(box, "project", {
    ".claude/settings.json": {
      extraKnownMarketplaces: { team: { source: { source: "git", url } } },
      enabledPlugins: { "lint@team": true },
    },
  });
  const chat = await plugins.open();
  expect(await plugins.heard(chat)).toEqual([]);
  expect(await plugins.run()).toEqual({ heard: [], stderr: expect.stringContaining("enabledPlugins.lint@team") });
  expect(await plugins.ask("plugin/list")).toMatchObject({ plugins: [{ status: "waiting" }], marketplaces: [] });
  expect(existsSync(join(box.home, ".wave/deck/plugins"))).toBe(false);

  await plugins.trust();
  await changed(chat);
  await chat.send("/reload-plugins");
  expect(await plugins.heard(chat)).toEqual(["lint 1.0.0"]);
  expect(await plugins.heard(await plugins.open(join(box.root, "team")))).toEqual([]);
  await plugins.ask("trust/revoke");
  expect(await plugins.heard(chat)).toEqual([]);
});

test("the library fetches what its folder asks for before the first turn, and can reload", async ({ box, model }) => {
  folderWith(box, "project", {
    ...under("tools", {
      ...shop("team", [{ name: "lint", source: "./lint" }], "wave"),
      ...under("lint", greeter("lint")),
    }),
    ".wave/settings.json": {
      marketplaces: { team: { source: { source: "directory", path: "./tools" } } },
      enabledPlugins: { "lint@team": true, "gone@team": true },
    },
    "main.cjs": `require("wavedeck").Agent.create({ trustProject: true }).then(async (agent) => {
      await agent.sendMessage("/reload-plugins");
      await agent.sendMessage("Go");
      console.log(agent.problems.map(({ message }) => message).join());
      await agent.destroy();
    });`,
    "node_modules/.keep": "",
  });
  symlinkSync(repositoryRoot, join(box.project, "node_modules/wavedeck"), "junction");
  expect(await finished(box.spawn(process.execPath, ["main.cjs"]))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('has no plugin "gone"'),
  });
  expect(allText(model.requests[0])).toContain("<<lint 1.0.0>>");
});

test("the organisation's plugins and marketplaces hold, at once", async ({ box, plugins }) => {
  const { url } = publish(box, "firm", { ...shop("firm", [{ name: "audit", source: "./" }]), ...greeter("audit") });
  const own = folderWith(box, "own", greeter("own"));
  await plugins.install(own);
  const chat = await plugins.open();
  expect(await plugins.heard(chat)).toEqual(["own 1.0.0"]);

  // With no login, nothing is asked of this address.
  await plugins.ask("settings/save", {
    layer: "user",
    changes: [{ key: "env.WAVE_SERVER_URL", action: "set", value: box.env.WAVE_BASE_URL }],
  });
  const decree = (settings) => folderWith(box, "home/.wave", { "remote-settings.json": { settings } });
  const marketplaces = { firm: { source: { source: "git", url } } };
  decree({ marketplaces });
  expect(await plugins.heard(chat)).toEqual([]);
  await expect(plugins.install(own)).rejects.toThrow("Your organisation manages");
  await expect(plugins.ask("marketplace/add", { source: url })).rejects.toThrow("Your organisation manages");
  await expect(plugins.ask("marketplace/remove", { name: "firm" })).rejects.toThrow("Your organisation manages");

  decree({ marketplaces, enabledPlugins: { "audit@firm": true } });
  await plugins.turn("audit@firm", false, "local");
  expect((await plugins.run()).heard).toEqual(["audit 1.0.0"]);
  await expect(plugins.ask("plugin/remove", { id: "audit@firm" })).rejects.toThrow("Your organisation manages");
  expect(await plugins.list()).toMatchObject([{ status: "on" }, { status: "barred" }]);
});

test("a marketplace with autoUpdate is updated in the background once it is a day old", async ({ box, plugins }) => {
  const { url } = publish(box, "shop", { ...shop("shop", [{ name: "fresh", source: "./" }]), ...greeter("fresh") });
  box.writeSettings({ marketplaces: { shop: { source: { source: "git", url }, autoUpdate: true } } });
  await plugins.install("fresh@shop");
  publish(box, "shop", greeter("fresh", "2.0.0"));
  const chat = await plugins.open();
  const index = readFileSync(join(box.home, ".wave/deck/plugins/index.json"), "utf8");
  box.write({ ".wave/deck/plugins/index.json": index.replace(/"fetchedAt": \d+/, '"fetchedAt": 1') }, box.home);
  expect(await plugins.heard(chat)).toEqual(["fresh 1.0.0"]);
  await changed(chat);
  expect(await plugins.list()).toMatchObject([{ version: "2.0.0" }]);
});
