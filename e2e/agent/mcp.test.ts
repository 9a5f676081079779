import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { AcpEditor } from "../src/acp-editor.ts";
import { finished, isRunning, repositoryRoot } from "../src/harness.ts";
import { guardWithOAuth, PATIENT, referenceServer, startHttpReference, startSite } from "../src/mcp.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, answerNext, call, lastText, outline, test } from "./fixtures.ts";

const odd = (box, more = {}) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, "odd-server.mjs")],
  env: { PIDS: join(box.root, "pids"), ODD_TOKEN: "odd-token-123456" },
  ...more,
});
const started = (box) =>
  existsSync(join(box.root, "pids")) ? readFileSync(join(box.root, "pids"), "utf8").trim().split("\n") : [];
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const allEnded = (box) => eventually(() => expect(started(box).join(" ").split(" ").filter(isRunning)).toEqual([]));

function setUp(box, mcpServers, settings = {}) {
  box.write({ ".wave/mcp.json": JSON.stringify({ mcpServers }) }, box.home);
  box.writeSettings({ env: PATIENT, permissions: { allow: ["mcp__*"] }, autoMemoryEnabled: false, ...settings });
}
const offered = (model) =>
  model.requests
    .at(-1)
    .body.tools.map((tool) => tool.function.name)
    .filter((name) => name.startsWith("mcp__"));
const listed = (client, cwd, expected) =>
  eventually(async () => {
    const { mcp } = await client.request("server/list", { cwd });
    expect(mcp).toMatchObject(expected);
    return mcp;
  });

test("the reference server's tools ask, obey rules, show images and hide keys", async ({ box, model, chat }) => {
  const env = { SERVICE_TOKEN: `\${FROM_SETTINGS}`, LEVEL: `\${UNSET:-fallback}`, PORT: 8080 };
  setUp(
    box,
    { demo: { ...referenceServer, env } },
    { env: { ...PATIENT, FROM_SETTINGS: "token-of-the-service" }, permissions: { deny: ["mcp__demo__get-sum"] } },
  );
  model.script(call("mcp__demo__echo", { message: "hello" }));
  await chat.send("Go");
  expect(await answerNext(chat, { type: "always" })).toMatchObject({
    reason: "mcp",
    rules: ["mcp__demo__echo"],
    preview: '{\n  "message": "hello"\n}',
  });
  await chat.idle();
  expect(lastText(model)).toBe("Echo: hello");
  expect(offered(model)).toEqual(offered(model).toSorted());

  const changes = [{ key: "permissions.allow", action: "add", value: "mcp__demo" }];
  await chat.client.request("settings/save", { layer: "user", changes });
  const calls = ["get-env", "get-tiny-image", "get-sum", "echo"].map((name) => ({
    name: `mcp__demo__${name}`,
    input: {},
  }));
  model.script({ calls });
  await chat.turn("More");
  const [variables, image, sum, invalid] = chat.items.filter(({ type }) => type === "tool").slice(1);
  expect(JSON.parse(variables.text)).toMatchObject({ SERVICE_TOKEN: "[key hidden]", LEVEL: "fallback", PORT: "8080" });
  expect(image.images).toMatchObject([{ mediaType: "image/png" }]);
  expect(JSON.stringify(model.requests.at(-1).body)).toContain("data:image/png;base64,");
  expect([sum.status, invalid.status]).toEqual(["refused", "failed"]);
  expect(model.requests.at(-1).body.tools).toEqual(model.requests[0].body.tools);
  expect(readFileSync(box.transcriptPath(chat.sessionId), "utf8")).not.toContain("token-of-the-service");
});

test("a folder's server waits for trust, is shared, and ends with its children", async ({ box, model, chat }) => {
  setUp(box, {});
  box.write({ ".mcp.json": `\ufeff// ours\r\n${JSON.stringify({ mcpServers: { odd: odd(box), broken: {} } })}` });
  const { client } = chat;
  const cwd = box.project;
  await chat.turn("Before");
  await listed(client, cwd, [{ name: "odd", status: "untrusted" }]);
  expect([offered(model), started(box)]).toEqual([[], []]);
  const view = await client.request("settings/get", { cwd });
  expect(view.setup.problems[0].message).toMatch(/\.mcp\.json, line 2: mcpServers\.broken: expected a "command"/);
  expect(JSON.stringify(view)).not.toContain("odd-token");

  await client.request("trust/accept", { cwd, digest: view.trust.digest });
  const other = await Watcher.create(client, { cwd });
  model.script(call("mcp__odd__where", {}));
  await chat.turn("After");
  expect(lastText(model)).toBe(cwd);
  await other.turn("Too");
  await client.request("session/delete", { sessionId: other.sessionId });
  await listed(client, cwd, [{ status: "connected", layer: "project", path: join(cwd, ".mcp.json") }]);
  expect(started(box)).toHaveLength(1);
  await client.request("trust/revoke", { cwd });
  await allEnded(box);
});

test("odd names, floods, hangs and crashes harm no session", async ({ box, model, chat, agent }) => {
  setUp(box, { odd: odd(box) });
  const ran = async (name, input = {}) => {
    model.script(call(`mcp__odd__${name}`, input));
    await chat.turn(name);
    return lastText(model);
  };
  expect(await ran("where")).toBe(join(box.home, ".wave/deck/empty"));
  const names = offered(model);
  expect(new Set(names.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(8);
  expect(model.requests[0].body.tools.find((tool) => tool.function.name === names[0]).function.parameters).toEqual({
    type: "object",
    properties: { size: { type: "number" } },
  });

  const flood = await ran("flood", { size: 2_000_000 });
  expect(flood.length).toBeLessThan(31_000);
  expect(statSync(/The whole output is in (.+)\]/.exec(flood)[1]).size).toBe(2_000_000);
  expect(await ran("flood", { size: 40_000_000 })).toContain("more than 32 MiB");
  expect(await ran("crash")).toContain("It exited with code 3.\nOut of luck with [key hidden]");
  await allEnded(box);
  expect(await ran("grow")).toBe("grow");
  expect(offered(model)).toEqual(names);
  await eventually(async () => expect(await ran("grown")).toBe("grown"));

  model.script(call("mcp__odd__hang", {}));
  await chat.send("Hang");
  await chat.until(() => chat.items.at(-1).status === "running");
  await chat.client.request("session/stop", { sessionId: chat.sessionId });
  await chat.idle();
  expect(outline(chat).slice(-2)).toEqual(["mcp__odd__hang: interrupted", "notice: stopped"]);
  setUp(box, { odd: odd(box, { timeout: 60 }) }, { env: { ...PATIENT, MCP_TOOL_TIMEOUT: "50" } });
  expect(await ran("hang")).toContain("It was silent for 0.05 s");
  setUp(box, { odd: odd(box, { timeout: 1000 }) });
  expect(await ran("hang")).toContain("It was silent for 1 s");
  await agent.kill("SIGKILL");
  await allEnded(box);
});

test("a turn goes on without servers that are silent or missing, and says so once", async ({ box, chat }) => {
  const silent = { command: process.execPath, args: ["-e", "setInterval(() => {}, 1000)"] };
  const servers = { missing: { command: `\${NOWHERE}/server` }, silent, off: odd(box, { disabled: true }) };
  setUp(box, servers, { env: { MCP_CONNECT_TIMEOUT_MS: "20", MCP_TIMEOUT: "600000" } });
  await chat.turn("One");
  await chat.turn("Two");
  expect(outline(chat)).toEqual(["user: One", "notice: mcp", "text: OK", "user: Two", "text: OK"]);
  expect(chat.items[1].problem.message).toContain("MCP server silent: It is still starting");
  await listed(chat.client, box.project, [
    { status: "failed", problem: `Not set: NOWHERE.\nThe program \${NOWHERE}/server was not found.` },
    { status: "disabled", heldOff: { key: "disabled" } },
    { status: "connecting" },
  ]);
  setUp(box, { silent }, { env: { MCP_TIMEOUT: "50" } });
  expect(await box.cli(["run", "Go"])).toMatchObject({
    code: 0,
    stderr: "wavedeck: MCP server silent: It did not answer within 0.05 s.\n",
  });
});

test("Claude Code's servers and a program's own count too", async ({ box, model }) => {
  setUp(box, {});
  const state = JSON.stringify({
    history: "x".repeat(2_000_000),
    mcpServers: { mine: { command: "beaten-by-the-local-one" }, unwanted: odd(box) },
    projects: {
      [box.project]: { mcpServers: { mine: odd(box) }, disabledMcpServers: ["unwanted"] },
      "/elsewhere": { mcpServers: { elsewhere: odd(box) } },
    },
  });
  box.write({ ".claude.json": state }, box.home);
  const handed = odd(box, { args: [...odd(box).args, "--modern"] });
  box.write({
    "embed.cjs": `require(${JSON.stringify(join(repositoryRoot, "dist/index.js"))}).Agent
      .create({ mcpServers: { handed: ${JSON.stringify(handed)} } })
      .then((agent) => agent.sendMessage("Go").then(() => agent.destroy()));`,
  });
  model.script({ calls: ["mine", "handed"].map((name) => ({ name: `mcp__${name}__where`, input: {} })) });
  expect(await finished(box.spawn(process.execPath, ["embed.cjs"]))).toMatchObject({ code: 0, stderr: "" });
  expect(model.requests[1].messages.slice(-2).map(({ text }) => text)).toEqual([box.project, box.project]);
  expect(new Set(offered(model).map((name) => name.split("__")[1]))).toEqual(new Set(["handed", "mine"]));
  expect(readFileSync(join(box.home, ".claude.json"), "utf8")).toBe(state);
  await allEnded(box);
});

test("a server that is denied, turned down or switched off never starts", async ({ box, model, chat }) => {
  const { client } = chat;
  const cwd = box.project;
  const never = odd(box);
  const mine = odd(box, { env: { PIDS: join(box.root, "mine") } });
  setUp(box, { mine }, { permissions: { deny: ["mcp__Denied", "mcp__starred__*", "mcp__mine__hang*"] } });
  box.write({
    ".mcp.json": JSON.stringify({ $schema: "x", denied: never, starred: never, mine: never, no: never, off: never }),
    ".claude/settings.local.json": JSON.stringify({ disabledMcpjsonServers: ["no"] }),
  });
  const projects = { [cwd]: { disabledMcpjsonServers: ["mine"], disabledMcpServers: ["off"] } };
  box.write({ ".claude.json": JSON.stringify({ projects }) }, box.home);
  await box.cli(["trust"]);
  await chat.turn("Go");
  expect(new Set(offered(model).map((name) => name.split("__")[1]))).toEqual(new Set(["mine"]));
  const [, { id }] = await listed(client, cwd, [
    { name: "denied", heldOff: { key: "permissions.deny" } },
    { name: "mine", status: "connected", layer: "user" },
    { name: "no", heldOff: { key: "disabledMcpjsonServers", path: join(cwd, ".claude/settings.local.json") } },
    { name: "off", heldOff: { key: "disabledMcpServers", path: join(box.home, ".claude.json") } },
    { name: "starred", status: "disabled" },
  ]);

  await client.request("server/turn", { cwd, id, on: false });
  const pids = readFileSync(mine.env.PIDS, "utf8").trim().split(" ");
  await eventually(() => expect(pids.filter(isRunning)).toEqual([]));
  await chat.turn("Off");
  expect(offered(model)).toEqual([]);
  await client.request("server/turn", { cwd, id, on: true });
  await chat.turn("On");
  expect([offered(model).length, started(box)]).toEqual([8, []]);
});

test("the user's servers reach no code of a folder that is not trusted", async ({ box, model }) => {
  box.write({ "run.sh": "#!/bin/sh\ntouch ran\n" });
  chmodSync(join(box.project, "run.sh"), 0o755);
  const servers = {
    inside: odd(box, { cwd: `\${CLAUDE_PROJECT_DIR}` }),
    named: { command: `\${WAVE_PROJECT_DIR}/run.sh`, cwd: box.project },
    searched: { command: "run.sh", cwd: box.project, env: { PATH: ".:/usr/bin:/bin" } },
  };
  setUp(box, servers);
  model.script(call("mcp__inside__where", {}));
  expect((await box.cli(["run", "Go"])).stderr).toContain("The program run.sh was not found.");
  expect([lastText(model), existsSync(join(box.project, "ran"))]).toEqual([join(box.home, ".wave/deck/empty"), false]);
});

test("an editor's servers are used as given, keep their keys, and end with its session", async ({ box, model }) => {
  using reference = await startHttpReference(box.home);
  using site = await startSite(reference.forward);
  setUp(box, {});
  const pairs = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
  const [token, key] = [`editor-\${HOME}-token`, "key-of-the-editor"];
  const env = { PLAIN: `\${HOME}`, IDE_TOKEN: token, API_HEADERS: '{"Authorization": "Bearer inner-key-123456"}' };
  const editor = new AcpEditor(box);
  const sessionId = await editor.start({}, [
    { name: "my.ide", ...referenceServer, env: pairs(env) },
    { name: "odd", ...odd(box), env: pairs(odd(box).env) },
    { name: "web", type: "http", url: `${site.origin}/mcp`, headers: pairs({ "X-Key": key, "X-Plain": env.PLAIN }) },
    { name: "missing", command: "no-such-server", args: [], env: [] },
  ]);
  model.script(call("mcp__my_ide__get-env", {}), call("Bash", { command: "env" }), "Done");
  await editor.say(sessionId, "Go");
  expect(JSON.parse(model.requests[1].messages.at(-1).text)).toMatchObject({
    PLAIN: env.PLAIN,
    IDE_TOKEN: "[key hidden]",
  });
  expect(lastText(model)).not.toContain("IDE_TOKEN");
  expect(site.requests[0].headers).toMatchObject({ "x-key": key, "x-plain": env.PLAIN });
  expect(editor.text("agent_thought_chunk")).toContain("MCP server missing: The program no-such-server was not found.");
  const seen = JSON.stringify([editor.updates, model.requests]) + readFileSync(box.transcriptPath(sessionId), "utf8");
  for (const secret of [token, key, "inner-key"]) expect(seen).not.toContain(secret);

  const other = await editor.agent.request("session/new", { cwd: box.project, mcpServers: [] });
  await editor.say(other.sessionId, "Alone");
  expect([offered(model), started(box).length]).toEqual([[], 1]);
  await editor.agent.request("session/close", { sessionId });
  await allEnded(box);
});

test("a plugin's server has its root, and ends once a reload leaves it out", async ({ box, model, agent }) => {
  setUp(box, {});
  const source = join(box.root, "kit");
  const server = odd(box, { args: [`\${CLAUDE_PLUGIN_ROOT}/server.mjs`] });
  box.write(
    {
      ".claude-plugin/plugin.json": '{ "name": "kit" }',
      ".mcp.json": JSON.stringify({ mcpServers: { odd: server } }),
      "server.mjs": readFileSync(odd(box).args[0]),
    },
    source,
  );
  const { client } = agent;
  const { id } = await client.request("plugin/install", { source });
  const chat = await Watcher.create(client, { cwd: box.project });
  const changes = [{ key: `enabledPlugins.${id}`, action: "set", value: false }];
  await chat.turn("Start");
  await client.request("settings/save", { layer: "user", changes });
  model.script(call("mcp__plugin_kit_odd__dotted_name", {}));
  await chat.turn("Still there");
  expect([lastText(model), started(box).length]).toEqual(["dotted.name", 1]);
  await chat.send("/reload-plugins");
  await allEnded(box);
  await chat.turn("Gone");
  expect(offered(model)).toEqual([]);
});

test("an HTTP server's login is stored privately, renewed, and sent nowhere else", async ({ box, model, chat }) => {
  using reference = await startHttpReference(box.home);
  using guarded = await guardWithOAuth(reference.forward);
  const { resource, issuer, issued } = guarded;
  setUp(box, { web: { url: `${resource.origin}/mcp`, headers: { "X-Api-Key": "key-of-the-server" } } });
  const { client } = chat;
  const cwd = box.project;
  const [{ id }] = await listed(client, cwd, [{ status: "needsSignIn", signedIn: false }]);
  expect(issuer.requests).toEqual([]);

  const page = new URL((await client.request("server/signIn", { cwd, id })).url);
  const done = client.request("server/signInWait", {});
  expect((await fetch(`${page.searchParams.get("redirect_uri")}?code=other&state=other`)).status).toBe(404);
  expect((await fetch(page)).status).toBe(200);
  await done;
  const echo = async (message) => {
    model.script(call("mcp__web__echo", { message }));
    await chat.turn("Echo");
    return lastText(model);
  };
  expect(await echo(issued[0])).toBe("Echo: [key hidden]");
  expect(statSync(join(box.home, ".wave/deck/mcp-sign-ins.json")).mode & 0o777).toBe(0o600);
  guarded.expire("access");
  expect(await echo("renewed")).toBe("Echo: renewed");
  expect(issued).toHaveLength(4);
  model.script(call("mcp__web__trigger-long-running-operation", { duration: 600, steps: 1 }));
  const before = resource.requests.length;
  await chat.send("Long");
  await chat.until(() => chat.items.at(-1).status === "running");
  await eventually(() => expect(resource.requests.length).toBeGreaterThan(before));
  await reference.restart();
  await chat.until(() => chat.items.findLast(({ type }) => type === "tool").status === "failed");
  await chat.idle();
  expect(await echo("restarted")).toBe("Echo: restarted");
  guarded.expire("all");
  expect(await echo("revoked")).toContain("It needs a login");
  await listed(client, cwd, [{ status: "needsSignIn", signedIn: false }]);
  expect(JSON.stringify(issuer.requests)).not.toMatch(/key-of-the-server|access-/);
  expect(allText(model.requests.at(-1))).not.toMatch(/access-|refresh-/);
});

test("the older event transport works, and headers follow no redirect to another origin", async ({ box, model }) => {
  using reference = await startHttpReference(box.home, "sse");
  using site = await startSite(reference.forward);
  using mover = await startSite((_, response) => response.writeHead(307, { location: `${site.origin}/moved` }).end());
  setUp(box, {
    old: { type: "sse", url: `${site.origin}/sse` },
    login: { url: site.origin.replace("//", "//me:short@") },
    moved: { type: "http", url: mover.origin, headers: { Authorization: "Bearer key-of-the-mover" } },
  });
  model.script(call("mcp__old__echo", { message: "hello" }));
  const { stderr } = await box.cli(["run", "Go"]);
  expect(stderr).toContain("MCP server moved: It answered with the status 307.");
  expect(stderr).toContain('MCP server login: Its "url" holds a login. Put that in an Authorization header.\n');
  expect(lastText(model)).toBe("Echo: hello");
  expect(JSON.stringify(site.requests)).not.toMatch(/moved|key-of-the-mover/);
});
