import { mkdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { definitions } from "../../src/settings/definitions.ts";
import { interpret } from "../../src/settings/interpret.ts";
import { settingsJsonSchema } from "../../src/settings/json-schema.ts";
import { parseKey } from "../../src/settings/keys.ts";
import { saveSettings } from "../../src/settings/save.ts";
import { Settings } from "../../src/settings/settings.ts";
import { freshFolders, given, here, messages, pathOf, untrusted } from "./support.ts";

freshFolders();

const denied = () => untrusted().resolver.rules().deny;

test("one wrong value is named with its line, and voids no other", () => {
  given({
    environment: { WAVE_MAX_OUTPUT_TOKENS: "lots" },
    user: { model: 3, env: { A: "a", B: {}, PORT: 80 }, Permissions: { Deny: "Bash", defaultMode: "plan" }, theirs: 1 },
  });
  const settings = untrusted();
  expect(settings.env).toMatchObject({ A: "a", PORT: "80" });
  expect([denied(), settings.resolver.mode()]).toEqual([["Bash"], "plan"]);
  expect(messages(settings)).toEqual([
    `${pathOf("user")}, line 2: model: expected string, received number.`,
    expect.stringContaining("line 5: env.B: expected a string"),
    "WAVE_MAX_OUTPUT_TOKENS: expected a positive whole number",
  ]);
});

test("the last good values hold while the file is invalid", () => {
  given({ user: { language: "Latin", permissions: { deny: ["Bash"] } } });
  denied();
  given({ user: '{\r\n"permissions":' });
  expect([denied(), untrusted().language]).toEqual([["Bash"], "Latin"]);
  expect(messages(untrusted())).toEqual([expect.stringContaining("settings.json, line 2")]);
  given({ user: { language: "Greek", permissions: { deny: ["Edit", { tool: "Bash" }] } } });
  expect([denied(), untrusted().language]).toEqual([["Edit", "Bash"], "Greek"]);
});

test.for(['{"permissions":', '{"permissions":["Bash"]}', '{"permissions":{"deny":[1]}}', "[]"])(
  "with no good version, %s stops every tool",
  (project) => {
    given({ project });
    expect(denied).toThrow(/may hold deny rules/);
    given({ project: "" });
    expect(denied()).toEqual([]);
  },
);

test("something that is no file is not read", () => {
  mkdirSync(pathOf("local"), { recursive: true });
  expect(denied).toThrow(/ordinary file/);
});

test("a link whose file has gone is reported, and no save replaces it", async () => {
  const target = join(here.home, "dotfiles/settings.json");
  mkdirSync(dirname(pathOf("user")));
  symlinkSync(target, pathOf("user"));
  expect(denied).toThrow(/link to a file that does not exist/);
  await expect(saveSettings("user", [{ key: "model", action: "set", value: "m" }])).rejects.toThrow(/is a link/);
  expect(readlinkSync(pathOf("user"))).toBe(target);
});

test("in a home folder behind a link, the user's file is not taken for a project's", () => {
  symlinkSync(here.home, join(here.cwd, "home"));
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, join(here.cwd, "home"));
  given({ user: { permissions: { allow: ["Edit"] } } });
  expect(new Settings(here.home).resolver.waiting).toEqual([]);
});

test("a rule in a repeated object counts, and one in the wrong place is reported", () => {
  given({ user: '{"permissions":{"deny":["A"]},"deny":["B"],"permissions":{"denny":["C"],"allow":["D"]}}' });
  expect(denied()).toEqual(["A"]);
  expect(messages(untrusted())).toEqual([
    expect.stringContaining(": deny:"),
    expect.stringContaining("permissions.denny"),
  ]);
});

test("any JSON is read without a crash, and what is not taken as a deny rule is reported", async () => {
  const names = fc.constantFrom(...Object.keys(definitions).flatMap((key) => key.split(".")), "__proto__");
  const nested = (inner) => fc.dictionary(names, fc.oneof(fc.jsonValue({ maxDepth: 2 }), inner));
  await fc.assert(
    fc.property(nested(nested(nested(fc.string()))), fc.jsonValue({ maxDepth: 2 }), (json, deny) => {
      interpret("file", JSON.stringify(json), "user");
      const { entries, lostDenials } = interpret("file", JSON.stringify({ permissions: { deny } }), "user");
      const rules = [deny].flat().filter((rule) => rule !== null && rule !== "");
      expect(entries.length === rules.length).toBe(!lostDenials);
    }),
  );
});

test("a dotted key may hold a name with dots", () => {
  expect(parseKey("models.gpt-4.1.capabilities.vision").path).toEqual(["models", "gpt-4.1", "capabilities", "vision"]);
  expect(parseKey("Permissions.defaultMode").key).toBe("permissions.permissionMode");
  for (const wrong of ["", "modle", "permissions", "env.", "model.x"])
    expect(() => parseKey(wrong)).toThrow(/no setting/);
});

test("the schema and the manual have every key, the manual once", () => {
  const manual = readFileSync(new URL("../../../docs/settings.md", import.meta.url), "utf8");
  const rows = [...manual.matchAll(/^\| `([^`]+)`/gm)].map(([, key]) => key.replace(/\.[A-Z]+(?=\.|$)/, ".*"));
  const schema = settingsJsonSchema();
  for (const key of Object.keys(definitions)) {
    const node = key
      .split(".")
      .reduce((at, name) => (name === "*" ? at.additionalProperties : at.properties[name]), schema);
    expect(node.description).toBe(definitions[key].about);
    expect(
      rows.filter((row) => row === key || `env.${row}` === key),
      key,
    ).toHaveLength(1);
  }
});
