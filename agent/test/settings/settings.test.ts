import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSettingsFile, userSettingsPath } from "../../src/settings/file.ts";
import { editJsonc, readJsonc } from "../../src/settings/jsonc.ts";
import { Settings } from "../../src/settings/settings.ts";

function save(content) {
  mkdirSync(dirname(userSettingsPath()), { recursive: true });
  writeFileSync(userSettingsPath(), typeof content === "string" ? content : JSON.stringify(content));
  return readSettingsFile(userSettingsPath());
}

test("one wrong value is named and voids no other", () => {
  const file = save({ model: 3, env: { A: "a", B: {}, PORT: 80 }, Permissions: { Deny: "Bash", defaultMode: "plan" } });
  expect(file).toMatchObject({ model: undefined, env: { A: "a", PORT: "80" }, deny: ["Bash"], mode: "plan" });
  expect(file.problems.map(({ message }) => message)).toEqual([
    expect.stringContaining(": model:"),
    expect.stringContaining("env.B"),
  ]);
});

test("the last good values hold while the file is invalid", () => {
  save({ permissions: { deny: ["Bash"] } });
  for (const broken of ['{"permissions":', '{"permissions":{"deny":[1]}}']) {
    expect(save(broken)).toMatchObject({ deny: ["Bash"], problems: [{ code: "settings" }] });
  }
});

test("options beat the file, which beats the variables", () => {
  const env = {
    WAVE_BASE_URL: "http://127.0.0.1:1",
    WAVE_API_KEY: "key",
    WAVE_MODEL: "env",
    WAVE_MAX_INPUT_TOKENS: "9000",
  };
  save({ env, model: "file", models: { own: { maxInputTokens: 500 } } });
  expect(new Settings().target()).toMatchObject({ model: "file", maxInputTokens: 9000, endpoint: { apiKey: "key" } });
  expect(new Settings({ model: "own" }).target()).toMatchObject({ model: "own", maxInputTokens: 500 });
  expect(new Settings({ baseURL: "http://127.0.0.1:2" }).target().endpoint.apiKey).toBeUndefined();
  expect(() => new Settings().target({ provider: "gone", model: "m" })).toThrow(/"gone" is not connected/);
});

test("any JSON is read without a crash", () =>
  fc.assert(
    fc.property(
      fc.dictionary(fc.constantFrom("model", "models", "env", "permissions", "language"), fc.jsonValue()),
      (json) => {
        expect(save(json).deny).toEqual(expect.any(Array));
      },
    ),
  ));

test("an edit changes its own key and keeps the comments", () =>
  fc.assert(
    fc.asyncProperty(
      fc.dictionary(fc.stringMatching(/^[a-z]{1,5}$/), fc.oneof(fc.string(), fc.array(fc.nat()))),
      fc.string(),
      async (json, model) => {
        save(`// mine\n${JSON.stringify(json, null, 4)}`);
        await editJsonc(userSettingsPath(), () => ({ model }));
        expect(readJsonc(userSettingsPath())).toEqual({ ...json, model });
        expect(readFileSync(userSettingsPath(), "utf8")).toMatch(/^\/\/ mine\n/);
      },
    ),
    { numRuns: 30 },
  ));
