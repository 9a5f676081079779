import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { allowAlways, saveSettings } from "../../src/settings/save.ts";
import { Settings } from "../../src/settings/settings.ts";
import { acceptFolder, digestOf, followIdeTrust, revokeFolder, trustPath } from "../../src/settings/trust.ts";
import { freshFolders, given, here, pathOf, textOf, untrusted } from "./support.ts";

freshFolders();

const allowed = (cwd = here.cwd) => new Settings(cwd).resolver.rules().allow;
const waiting = () => untrusted().resolver.waiting.map(({ key }) => key);
const allow = (...rules) => ({ permissions: { allow: rules } });
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
    cwd: here.cwd,
    env: { PATH: process.env.PATH, HOME: here.home, GIT_CONFIG_NOSYSTEM: "1" },
    stdio: "pipe",
  }).toString();

test("what runs, allows or redirects waits for trust, and the rest applies", async () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "make" }] }] };
  const permissions = {
    deny: ["Edit"],
    allow: ["Bash"],
    defaultMode: "bypassPermissions",
    additionalDirectories: ["/"],
  };
  const env = { WAVE_API_KEY: "secret-key" };
  given({ project: { language: "Latin", provider: "p", permissions, hooks, env, enabledPlugins: { "a@b": true } } });
  expect(untrusted().resolver.entries.map(({ key }) => key)).toEqual(["language", "permissions.deny"]);
  expect(await acceptFolder(here.cwd)).toHaveLength(7);
  expect(readFileSync(trustPath(), "utf8")).not.toContain("secret-key");

  const running = untrusted();
  expect(running.env.WAVE_API_KEY).toBe("secret-key");
  await revokeFolder(here.cwd);
  expect([running.env.WAVE_API_KEY, allowed()]).toEqual([undefined, []]);
});

test("a change from outside waits, and an answer covers only what was shown", async () => {
  given({ project: { ...allow("A"), env: { WAVE_BASE_URL: "http://a.test", WAVE_API_KEY: "key" } } });
  await acceptFolder(here.cwd);
  given({ project: { ...allow("A", "B"), env: { WAVE_BASE_URL: "http://b.test", WAVE_API_KEY: "key" } } });
  expect([allowed(), untrusted().env.WAVE_API_KEY]).toEqual([["A"], undefined]);
  const shown = digestOf(untrusted().resolver.waiting);
  given({ local: allow("C") });
  await expect(acceptFolder(here.cwd, shown)).rejects.toThrow(/changed again/);
  await acceptFolder(here.cwd, digestOf(untrusted().resolver.waiting));
  expect(allowed()).toEqual(["A", "B", "C"]);
});

test("an always rule holds in an untrusted folder, trusts nothing else, and stays out of git", async () => {
  git("init");
  await allowAlways(here.cwd, ["Bash(make)"]);
  expect([allowed(), waiting(), git("status", "--porcelain")]).toEqual([["Bash(make)"], [], ""]);
  given({ local: { ...allow("Bash(make)", "Bash"), env: { A: "a" } } });
  await allowAlways(here.cwd, ["Bash(ls)"]);
  expect([allowed(), waiting()]).toEqual([
    ["Bash(make)", "Bash(ls)"],
    ["permissions.allow", "env.A"],
  ]);
});

test.for(["user", "project"])("an untrusted folder cannot steer a save into the %s file", async (layer) => {
  given({ user: "{}", project: "{}" });
  symlinkSync(pathOf(layer), pathOf("local"));
  await expect(allowAlways(here.cwd, ["Bash(make)"])).rejects.toThrow(/is a link/);
  expect(textOf(layer)).toBe("{}");
});

test("worktrees share their repository's trust, and a copy that claims to be one does not", async () => {
  given({ project: allow("A") });
  for (const args of [["init"], ["add", "."], ["commit", "-m", "start"]]) git(...args);
  const [worktree, impostor] = [join(here.home, "worktree"), join(here.home, "impostor")];
  git("worktree", "add", worktree);
  cpSync(worktree, impostor, { recursive: true });
  await acceptFolder(here.cwd);
  expect([allowed(worktree), allowed(impostor)]).toEqual([["A"], []]);
});

test("an IDE's trust counts once, ends with it, and does not overrule the user", async () => {
  given({ project: allow("A") });
  await followIdeTrust(here.cwd, true);
  given({ project: allow("A", "B") });
  await followIdeTrust(here.cwd, true);
  expect(allowed()).toEqual(["A"]);
  await followIdeTrust(here.cwd, false);
  expect(allowed()).toEqual([]);
  await revokeFolder(here.cwd);
  await followIdeTrust(here.cwd, true);
  expect(allowed()).toEqual([]);
});

test("in any order of events, a rule applies exactly if it is in the file and the user agreed to it", () => {
  const step = fc.tuple(
    fc.constantFrom("outside", "add", "remove", "accept", "revoke"),
    fc.subarray(["A", "B", "C"], { minLength: 1 }),
  );
  return fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), async (steps) => {
      let [inFile, agreed] = [[], []];
      given({ local: {} });
      await revokeFolder(here.cwd);
      for (const [action, rules] of steps) {
        const [value] = rules;
        if (action === "outside") given({ local: allow(...rules) });
        else if (action === "accept") await acceptFolder(here.cwd);
        else if (action === "revoke") await revokeFolder(here.cwd);
        else await saveSettings("local", [{ key: "permissions.allow", action, value }], here.cwd);
        const without = (list) => list.filter((rule) => rule !== value || !inFile.includes(rule));
        [inFile, agreed] = {
          outside: [rules, agreed],
          accept: [inFile, [...agreed, ...inFile]],
          revoke: [inFile, []],
          add: [
            [...inFile, value],
            [...agreed, value],
          ],
          remove: [without(inFile), without(agreed)],
        }[action];
        expect(new Set(allowed())).toEqual(new Set(inFile.filter((rule) => agreed.includes(rule))));
      }
    }),
    { numRuns: 25 },
  );
});
