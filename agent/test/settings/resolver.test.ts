import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { changeSettings, saveProvider, setupOf } from "../../src/sessions/setup.ts";
import { accountPath } from "../../src/settings/account.ts";
import { storeProvider } from "../../src/settings/providers.ts";
import { shownLists, shownValues } from "../../src/settings/shown.ts";
import { freshFolders, given, messages, pathOf, trusted, untrusted, write } from "./support.ts";

freshFolders();

const [A, B] = ["http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"];
const SERVER = { WAVE_SERVER_URL: "http://127.0.0.1:3" };
const GATEWAY = { WAVE_BASE_URL: A, WAVE_MODEL: "m" };

test("each layer beats the ones below it, and is named", () => {
  given({ environment: { ...SERVER, WAVE_MODEL: "environment" } });
  for (const layer of ["user", "project", "local", "managed"]) given({ [layer]: { model: layer } });
  expect(trusted({ model: "option" }).resolver.get("model")).toMatchObject({ value: "option", layer: "option" });
  for (const layer of ["managed", "local", "project", "user", "environment"]) {
    expect(trusted().resolver.get("model")).toMatchObject({ value: layer, layer });
    if (layer !== "environment") rmSync(pathOf(layer));
  }
});

test("with nothing set, what is shown is what a turn gets", () => {
  given({ environment: { ...GATEWAY, LC_ALL: "zh_CN.UTF-8" } });
  const settings = untrusted();
  expect(shownValues(settings)).toMatchObject({
    language: { value: "zh-CN", layer: "default" },
    maxInputTokens: { value: 200_000, layer: "default" },
    fastModel: { value: "m", layer: "default" },
    autoMemoryEnabled: { value: true, layer: "default" },
    autoMemoryFrequency: { value: 1, layer: "default" },
  });
  expect(settings.language).toBe("zh-CN");
  expect(settings.fastTarget()).toMatchObject({ model: "m", maxInputTokens: 200_000, maxOutputTokens: 32_000 });
});

test("a variable counts in its own layer, except against autoMemoryEnabled", () => {
  given({
    environment: SERVER,
    user: { maxInputTokens: 1000, autoMemoryEnabled: true, model: "key", env: { WAVE_MODEL: "variable" } },
    managed: { env: { WAVE_MAX_INPUT_TOKENS: "2000", WAVE_DISABLE_AUTO_MEMORY: "1" } },
  });
  expect(shownValues(trusted())).toMatchObject({
    model: { value: "key", layer: "user" },
    maxInputTokens: { key: "env.WAVE_MAX_INPUT_TOKENS", value: 2000, layer: "managed" },
    autoMemoryEnabled: { value: true, layer: "user" },
  });
  given({ user: {} });
  expect(trusted().resolver.get("autoMemoryEnabled")).toMatchObject({ value: false, layer: "managed" });
});

test("a model's own limit beats the global one, and an option beats both", () => {
  given({
    environment: { ...GATEWAY, WAVE_MAX_OUTPUT_TOKENS: "2048" },
    user: { models: { "gpt-4.1": { maxInputTokens: 500, options: { temperature: 0 } } } },
    local: { maxInputTokens: 9000, models: { "gpt-4.1": { capabilities: { vision: false } } } },
  });
  expect(trusted().target()).toMatchObject({ maxInputTokens: 9000, maxOutputTokens: 2048 });
  const own = { maxInputTokens: 500, options: { temperature: 0 }, vision: false };
  expect(trusted({ model: "gpt-4.1" }).target()).toMatchObject(own);
  const options = { model: "gpt-4.1", maxInputTokens: 7, maxTokens: 1024 };
  expect(trusted(options).target()).toMatchObject({ maxInputTokens: 7, maxOutputTokens: 1024 });
});

test("lists add up, and an organisation's models replace everyone's", () => {
  const hooks = (command) => ({ Stop: [{ hooks: [{ type: "command", command }] }] });
  given({
    environment: SERVER,
    user: { permissions: { deny: ["A"] }, hooks: hooks("first"), models: { m: { maxInputTokens: 1 } } },
    project: { permissions: { deny: ["B", "A"] }, hooks: hooks("second") },
    managed: { permissions: { deny: ["C"] }, hooks: hooks("first"), models: { other: { maxInputTokens: 2 } } },
  });
  const { resolver } = trusted({ permissionMode: "bypassPermissions", serverUrl: "http://127.0.0.1:4" });
  expect(resolver.rules().deny).toEqual(["A", "B", "C"]);
  expect(resolver.list("hooks.*", "Stop").map((group) => group.hooks[0].command)).toEqual(["first", "second"]);
  expect(resolver.get("models.*.maxInputTokens", "m")).toBeUndefined();
});

test("only the user sets the server, and only the system sets the shell", () => {
  const elsewhere = { env: { WAVE_SERVER_URL: "http://127.0.0.1:4", WAVE_SHELL: "/bin/false" } };
  given({ project: elsewhere, managed: { ...elsewhere, language: "Latin" } });
  expect(trusted().server).toBeUndefined();
  expect(trusted().language).not.toBe("Latin");
  given({ user: { env: SERVER } });
  expect(trusted().server.baseURL).toBe(SERVER.WAVE_SERVER_URL);
  expect([trusted().language, trusted().env.WAVE_SHELL]).toEqual(["Latin", undefined]);
  expect(messages(trusted())).toEqual([expect.stringContaining("user's"), expect.stringContaining("system's")]);
  expect(process.env.WAVE_SERVER_URL).toBeUndefined();
});

test("thinking is switched off only where the model serves as the fast one", () => {
  given({ environment: GATEWAY, user: { fastModel: "quick" } });
  expect(trusted().fastTarget().options).toEqual({});
  const models = { quick: { disableThinkingOptions: { enable_thinking: false } }, m: { disableThinkingOptions: {} } };
  given({ user: { fastModel: "quick", models } });
  expect(trusted().fastTarget()).toMatchObject({ model: "quick", options: { enable_thinking: false } });
  expect(trusted({ model: "quick" }).target().options).toEqual({});
  expect(trusted({ fastModel: "m" }).fastTarget().options).toEqual({});
});

test("a type of subagent gets its own headers over the default ones", () => {
  given({ environment: { ...GATEWAY, WAVE_CUSTOM_HEADERS: "X-Test: 123\nnonsense" } });
  const settings = trusted({
    defaultHeaders: { "X-Shared": "base" },
    subagentHeaders: { Explore: { "X-Shared": "own" } },
  });
  const headersOf = (type) => settings.forSubagent(type, settings.target()).endpoint.headers;
  expect(headersOf("Explore")).toEqual({ "X-Test": "123", "X-Shared": "own" });
  expect(headersOf("Plan")).toEqual({ "X-Test": "123", "X-Shared": "base" });
});

const at = (WAVE_BASE_URL) => ({ WAVE_BASE_URL });
const key = { WAVE_API_KEY: "secret-key", WAVE_CUSTOM_HEADERS: "A: b" };

test.for([
  ["beside its address", { user: { ...key, ...at(B) } }, true],
  ["in a higher layer", { project: at(B), local: key }, true],
  ["with no address of its own", { environment: key, project: at(B) }, true],
  ["for the same origin", { user: { ...key, ...at(`${B}/other`) }, project: at(B) }, true],
  ["for the system's address", { environment: { ...key, ...at(A) }, user: at(B) }, false],
  ["for the user's address", { environment: key, user: at(A), project: at(B) }, false],
  ["for the project's address", { environment: key, project: at(A), local: at(B) }, false],
])("a key that was set %s", ([, { environment, ...files }, isSent]) => {
  given({ environment: { ...environment, WAVE_MODEL: "m" } });
  for (const [layer, env] of Object.entries(files)) given({ [layer]: { env } });
  const { apiKey, headers, baseURL } = trusted().target().endpoint;
  expect([baseURL, apiKey, headers]).toEqual(isSent ? [B, "secret-key", { A: "b" }] : [B, undefined, {}]);
  expect(messages(trusted()).length > 0).toBe(!isSent);
});

test("a provider's own key follows the user's address, but neither a project's nor an option's", () => {
  given({
    environment: { ANTHROPIC_API_KEY: "secret-key", ...key, ...at(A) },
    user: { env: { ANTHROPIC_BASE_URL: A } },
  });
  const keyOf = (settings) => settings.target({ provider: "anthropic", model: "m" }).endpoint.apiKey;
  expect(keyOf(trusted())).toBe("secret-key");
  given({ user: {}, project: { env: { ANTHROPIC_BASE_URL: B } } });
  expect(keyOf(trusted())).toBeUndefined();
  expect(trusted({ baseURL: B, model: "m" }).target().endpoint.apiKey).toBeUndefined();
});

test("a project's certificate and plain proxy reach its commands, and only its own model server", () => {
  const env = { NODE_EXTRA_CA_CERTS: "theirs.pem", http_proxy: "theirs" };
  given({ environment: GATEWAY, project: { env } });
  expect(trusted().env).toMatchObject(env);
  expect(JSON.stringify(trusted().target().endpoint.env).includes("theirs")).toBe(false);
  given({ project: { env: { ...env, ...at(B) } } });
  expect(trusted().target().endpoint.env).toMatchObject(env);
});

test("an untrusted folder's model does not change the provider", async () => {
  for (const id of ["local", "cloud"]) {
    await storeProvider(id, { id, name: id, api: "openai-chat", baseURL: A, models: [{ id: `${id}-model` }] });
  }
  given({
    user: { provider: "local", model: "local-model" },
    project: { model: "cloud-model", fastModel: "cloud-model" },
  });
  expect([untrusted().target().provider, untrusted().fastTarget().provider]).toEqual(["local", "local"]);
  expect(trusted().model()).toEqual({ provider: "cloud", model: "cloud-model" });
  expect(() => trusted().target({ provider: "gone", model: "m" })).toThrow(/"gone" is not connected/);
  given({ user: { model: "local-model" } });
  expect(untrusted().target().provider).toBe("local");
});

test("a login replaces the gateway, for its own server only", () => {
  given({ environment: { ...GATEWAY, ...key, ...SERVER } });
  write(accountPath(), { SSO_TOKEN: "token-0123456789", origin: SERVER.WAVE_SERVER_URL });
  expect(trusted().target().endpoint).toMatchObject({
    baseURL: "http://127.0.0.1:3/api/v1",
    apiKey: "token-0123456789",
  });
  expect(trusted({ serverUrl: "http://127.0.0.1:4" }).target().endpoint.apiKey).toBe("secret-key");
});

test("secrets are hidden wherever values are shown", () => {
  const env = { ...key, DB: "postgres://me:hunter2@db/x", COPY: "is secret-key", GITHUB_TOKEN: "ghp", PORT: 80 };
  given({ user: { env } });
  const values = shownValues(trusted());
  expect(JSON.stringify(values)).not.toMatch(/secret-key|hunter2|ghp|A: b/);
  expect(values["env.PORT"].value).toBe("80");
});

const saveAs = (id, more) => storeProvider(id, { id, name: id, api: "openai-chat", baseURL: B, models: [], ...more });

test("a fast model stays at the gateway that named it, and at the provider that a program chose", async () => {
  await saveAs("cloud", { models: [{ id: "quick" }] });
  given({ environment: { ...GATEWAY, WAVE_FAST_MODEL: "quick" } });
  expect(trusted().fastTarget().provider).toBe("wave");
  given({ user: { fastModel: "quick" } });
  expect(trusted().fastTarget().provider).toBe("cloud");
  expect(trusted({ baseURL: A }).fastTarget().provider).toBe("wave");
});

test("a program's key beats the user's provider and saved gateway", async () => {
  await Promise.all([saveAs("cloud"), saveAs("wave", { apiKey: "saved-0123456789" })]);
  given({ environment: GATEWAY, user: { provider: "cloud", model: "m" } });
  const settings = trusted({ apiKey: "given" });
  expect(settings.target().endpoint).toMatchObject({ baseURL: A, apiKey: "given" });
  expect(settings.secrets.mask("saved-0123456789")).toBe("[key hidden]");
});

test("a proxy's password is hidden in every form", () => {
  given({
    environment: { HTTPS_PROXY: "http://ada:s3cret%24pass@proxy:8080", http_proxy: "http://proxy:8080/a@b" },
    user: { env: { ALL_PROXY: "grace:tiny@proxy:8080" } },
  });
  const { secrets } = trusted();
  for (const form of ["s3cret%24pass", "s3cret$pass", btoa("ada:s3cret$pass"), "grace:tiny"]) {
    expect(secrets.mask(form)).toBe("[key hidden]");
  }
  expect(secrets.mask("http://proxy:8080/a@b")).toBe("http://proxy:8080/a@b");
});

test("a password in a provider's address reaches no view, and survives that view's save", async () => {
  const address = "http://ada:s3cret-pass@127.0.0.1:1/v1";
  given({ environment: at(address) });
  const [{ id, name, api, baseURL }] = setupOf().providers;
  expect(JSON.stringify(setupOf())).not.toContain("s3cret");
  await saveProvider({ provider: { id, name, api, baseURL }, models: [], model: "m" });
  expect(trusted().target().endpoint.baseURL).toBe(address);
});

test("a rule can be removed as it is shown, with its secret hidden", async () => {
  given({ user: { permissions: { allow: ["Bash(psql postgres://me:hunter2@db/x)", "Edit"] } } });
  const [{ key, value }] = shownLists(trusted());
  expect(value).not.toContain("hunter2");
  await changeSettings("user", [{ key, action: "remove", value }]);
  expect(trusted().resolver.rules().allow).toEqual(["Edit"]);
});

test("an organisation's empty objects count too", () => {
  given({
    environment: SERVER,
    user: { enabledPlugins: { "a@b": true } },
    managed: { enabledPlugins: {}, models: { plain: {}, small: { maxInputTokens: 1 } } },
  });
  write(accountPath(), { SSO_TOKEN: "token-0123456789" });
  expect(trusted().resolver.get("enabledPlugins.*", "a@b")).toBeUndefined();
  expect(trusted().connections[0].models).toEqual([{ id: "plain" }, { id: "small" }]);
});
