import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { smallAgent } from "../src/hosting.ts";
import { Organisation } from "../src/organisation.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, test as base, call, lastText } from "./fixtures.ts";

const test = base.extend<{ server: Organisation }>({
  async server({ box, model }, use) {
    const server = await Organisation.start(model);
    server.policy = { model: "company-1", language: "Latin", permissions: { deny: ["Bash(touch *)"] } };
    box.env.WAVE_SERVER_URL = server.url;
    await use(server);
    server.close();
  },
});

const logIn = (box, server) => box.cli(["login", "--no-open"], { input: `wrong\n${server.code}\n` });
const stored = (box, name) => join(box.home, ".wave", name);

test("after a login in the browser, turns go through the gateway under the policy", async ({ box, model, server }) => {
  box.writeSettings({ language: "Greek", permissions: { allow: ["Bash"] } });
  const login = box.start(["login", "--no-open"]).process;
  const ended = once(login, "exit");
  const [url] = await once(createInterface(login.stdout), "line");
  const { origin } = new URL(new URL(url).searchParams.get("callback_url"));
  expect((await fetch(`${origin}/?code=${server.code}`)).status).toBe(404);
  expect(await (await fetch(url)).text()).toContain("logged in");
  expect((await ended)[0]).toBe(0);
  for (const name of ["auth.json", "remote-settings.json"])
    expect(statSync(stored(box, name)).mode & 0o777).toBe(0o600);

  // So that the token is renewed during the turn.
  server.withdraw();
  model.script(call("Bash", { command: "touch made" }), call("Bash", { command: "cat ~/.wave/auth.json" }));
  expect((await box.cli(["run", "Go", "--permission-mode", "bypassPermissions"])).stderr).toContain(
    "Refused: Bash touch",
  );
  expect(model.requests[0]).toMatchObject({
    body: { model: "company-1" },
    headers: { authorization: `Bearer ${server.token}` },
  });
  expect(allText(model.requests[0])).toContain("Reply in Latin");
  expect(lastText(model)).toMatch(/"SSO_TOKEN": "\[key hidden]",\s+"SSO_REFRESH_TOKEN": "\[key hidden]"/);

  await box.cli(["logout"]);
  await box.cli(["run", "Go"]);
  expect(model.requests.at(-1).body.model).toBe("scripted-1");
  expect(model.requests.at(-1).headers.authorization).toBeUndefined();
});

test("a pasted code logs in, and a wrong one or a missing address says why not", async ({ box, server }) => {
  expect(await box.cli(["login", "--no-open"], { input: "wrong\n" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("did not accept"),
  });
  expect((await box.cli(["login", "--no-open"], { env: { WAVE_SERVER_URL: undefined } })).stderr).toContain(
    "No server address",
  );
  expect((await logIn(box, server)).stdout).toContain("Logged in as ada@example.com");
});

test("an error from the login page ends the attempt", async ({ box, server }) => {
  const { client } = box.stdio();
  server.loginAnswer = "error=access_denied";
  await fetch((await client.request("login/start", {})).url);
  await expect(client.request("login/wait", {})).rejects.toThrow(/access_denied/);
});

test("a token is renewed once among processes, and a refused renewal logs out", async ({ box, server }) => {
  server.tokenLife = 1;
  await logIn(box, server);
  server.tokenLife = 3600;
  server.seen.length = 0;
  const runs = await Promise.all([1, 2, 3].map(() => box.cli(["run", "Go"])));
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(server.seen.filter((line) => line.startsWith("/api/auth"))).toEqual(["/api/auth/token 200"]);

  server.withdraw();
  expect((await box.cli(["run", "Go"])).code).toBe(0);
  server.withdraw({ refresh: true });
  expect((await box.cli(["run", "Go"])).stderr).toContain("Your login has ended");
  expect(readFileSync(stored(box, "auth.json"), "utf8")).not.toContain("TOKEN");
  expect((await box.cli(["config", "get", "permissions.deny"])).stdout).toContain("managed");
});

test("the organisation's deny rules keep out an agent that it has not listed", async ({ box, server }) => {
  box.writeSettings({ agents: { small: smallAgent(box) } });
  await logIn(box, server);
  const refused = await box.cli(["run", "--agent", "small", "hi"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("would not bind Small") });
  server.policy = { ...server.policy, agents: { small: smallAgent(box) } };
  await logIn(box, server);
  expect((await box.cli(["run", "--agent", "small", "hi"])).stdout).toBe("Heard hi\n");
});

test("the cached policy holds through an outage, and follows the server otherwise", async ({ box, model, server }) => {
  await logIn(box, server);
  const cache = stored(box, "remote-settings.json");
  const openSession = async (answer) => {
    server.seen.length = 0;
    const { client } = box.stdio();
    const chat = await Watcher.create(client, { cwd: box.project });
    await expect.poll(() => server.seen, { timeout: 15_000 }).toContain(`/api/wave/settings ${answer}`);
    return chat;
  };
  for (const outage of [undefined, 500, "silent"]) {
    server.outage = outage;
    await (await openSession(outage ?? 304)).turn("Go");
    expect(allText(model.requests.at(-1))).toContain("Reply in Latin");
  }
  expect((await box.cli(["run", "Go"])).code).toBe(0);

  Object.assign(server, { outage: undefined, policy: { language: "Dutch" } });
  const chat = await openSession(200);
  await expect.poll(() => readFileSync(cache, "utf8"), { timeout: 15_000 }).toContain("Dutch");
  await chat.turn("Go");
  expect(allText(model.requests.at(-1))).toContain("Reply in Dutch");
  server.policy = undefined;
  await openSession(404);
  await expect.poll(() => existsSync(cache), { timeout: 15_000 }).toBe(false);
});

test("a token is not sent to a server that did not issue it", async ({ box, model, server }) => {
  await logIn(box, server);
  const other = await Organisation.start(model);
  await box.cli(["run", "Go"], { env: { WAVE_SERVER_URL: other.url } });
  other.close();
  expect([other.seen, model.requests[0].headers.authorization]).toEqual([[], undefined]);
});

test("the cached policy is its own server's, and no other's", async ({ box, model, server }) => {
  const other = await Organisation.start(model);
  onTestFinished(() => other.close());
  const language = async (url) =>
    JSON.parse((await box.cli(["config", "get", "--json"], { env: { WAVE_SERVER_URL: url } })).stdout).language.value;
  await logIn(box, server);
  expect(await language(other.url)).toBe("en");
  expect(await language(server.url)).toBe("Latin");

  // As Wave writes it, with no server named.
  box.write({ ".wave/remote-settings.json": JSON.stringify({ settings: server.policy }) }, box.home);
  expect(await language(other.url)).toBe("en");
  other.outage = 503;
  box.env.WAVE_SERVER_URL = other.url;
  expect((await logIn(box, other)).code).toBe(0);
  expect(await language(other.url)).toBe("en");
});
