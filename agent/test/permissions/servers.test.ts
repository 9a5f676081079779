import * as fc from "fast-check";
import { expect, test } from "vitest";
import { offersOf } from "../../src/extensions/mcp/specs.ts";
import { judge } from "../../src/permissions/judge.ts";
import { serverKeys } from "../../src/settings/server-keys.ts";
import { outcome, scratch } from "./scratch.ts";

const { policy } = scratch();
const mcp = async (server, tool, setup, readOnly = false) =>
  outcome(await judge(`mcp__${server}__${tool}`, { kind: "mcp", server, tool, readOnly }, policy(setup)));
const fetching = (url, setup = {}) => judge("WebFetch", { kind: "fetch", url }, policy(setup));

test.each([
  ["mcp__git", "git", "log", true],
  ["MCP__Git__*", "git", "log", true],
  ["mcp__git__l*", "git", "log", true],
  ["mcp__git__log", "git", "log_all", false],
  ["mcp__git", "github", "log", false],
  ["mcp__git", "git__hub", "log", false],
])("%s and the server %s's tool %s: %s", async (rule, server, tool, covered) => {
  expect(await mcp(server, tool, { allow: [rule] })).toBe(covered ? "allow" : "mcp");
  expect(await mcp(server, tool, { deny: [rule], mode: "bypassPermissions" })).toBe(covered ? "deny" : "allow");
});

test("in plan mode a rule allows only what reads, and a server's word alone allows nothing", async () => {
  const planning = { mode: "plan", allow: ["mcp__git"] };
  expect([await mcp("git", "push", planning), await mcp("git", "log", planning, true)]).toEqual(["mcp", "allow"]);
  expect(await mcp("git", "log", {}, true)).toBe("mcp");
});

test.each([
  ["domain:a.test", "https://A.test.:8443/x", true],
  ["domain:a.test", "https://a.test.b.test/", false],
  ["domain:a.test", "https://b.test/a.test", false],
  ["domain:*.a.test", "https://x.y.a.test/", true],
  ["domain:*.a.test", "https://xa.test/", false],
  ["domain:bücher.test", "https://xn--bcher-kva.test/", true],
  ["domain:127.0.0.1", "http://2130706433/", true],
  ["domain:[::1]", "http://[0::1]/", true],
  ["domain:*", "https://a.test/", true],
])("WebFetch(%s) and %s: %s", async (pattern, url, covered) => {
  const rules = [`WebFetch(${pattern})`];
  expect(outcome(await fetching(url, { allow: rules }))).toBe(covered ? "allow" : "fetch");
  expect(outcome(await fetching(url, { deny: rules }))).toBe(covered ? "deny" : "fetch");
});

test("always is not offered for a host that reads as a pattern", async () => {
  expect(await fetching("https://*.a.test/")).toMatchObject({ rules: [] });
});

test("any tool names become valid, distinct, and independent of their order", async () => {
  const names = fc.uniqueArray(fc.string({ unit: fc.constantFrom("a", "A", ".", "_", "é", "x".repeat(30)) }));
  await fc.assert(
    fc.property(names, (given) => {
      const tools = given.map((name) => ({ name, inputSchema: { type: "object" as const } }));
      const offers = offersOf("server", tools);
      expect(offersOf("server", tools.toReversed())).toEqual(offers);
      const valid = offers.map(({ name }) => name.toLowerCase()).filter((name) => /^[\w-]{1,64}$/.test(name));
      expect(new Set(valid).size).toBe(given.length);
    }),
  );
});

test("a server's keys are found wherever people put them, and ordinary words are left alone", () => {
  const server = {
    url: "https://a.test/mcp?api_key=in-the-query-1",
    args: ["--token", "in-an-option-1", "--header", "Authorization: Bearer in-a-header-12", `\${MY_PAT}`],
    env: { DB: "postgres://me:in-an-address@db/", DB_PASSWORD: "postgres", SSH_KEY: "/home/me/.ssh/id" },
  };
  expect(serverKeys(server, { MY_PAT: "in-a-variable" }).sort()).toEqual([
    "in-a-header-12",
    "in-a-variable",
    "in-an-address",
    "in-an-option-1",
    "in-the-query-1",
  ]);
});
