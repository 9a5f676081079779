import { existsSync, readFileSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { parseKey } from "../../src/settings/keys.ts";
import { saveField, saveSettings } from "../../src/settings/save.ts";
import { removeAt, setAt } from "../../src/settings/splice.ts";
import { freshFolders, given, pathOf, textOf } from "./support.ts";

freshFolders();

const save = (key, action, value) => saveSettings("user", [{ key, action, value }]);

test.for([
  ["", "model", "set", '{\n  "model": "x"\n}\n'],
  ["// mine", "model", "set", '// mine\n{\n  "model": "x"\n}\n'],
  ['{"a":[1,2],"model":"old"}', "model", "set", '{"a":[1,2],"model":"x"}'],
  ['{ "a": [1,2] }', "model", "set", '{ "a": [1,2], "model": "x" }'],
  ['{\n\t"a": [1, 2] // why\n}', "model", "set", '{\n\t"a": [1, 2], // why\n\t"model": "x"\n}'],
  ['{\r\n "a": 1,\r\n}', "env.A", "set", '{\r\n "a": 1,\r\n "env": {\r\n  "A": "x"\r\n },\r\n}'],
  ['{"Model": 3}', "model", "set", '{"Model": "x"}'],
  ['{\n  "a": 1, // why\n  "model": "x"\n}', "model", "reset", '{\n  "a": 1 // why\n}'],
  ['{ "model": "x", "a": 1 }', "model", "reset", '{ "a": 1 }'],
  ['{"permissions":{"deny":"A"}}', "permissions.deny", "add", '{"permissions":{"deny":["A","x"]}}'],
  [
    '{"permissions":{"deny":["x", /* k */ "A", "x"]}}',
    "permissions.deny",
    "remove",
    '{"permissions":{"deny":[/* k */ "A"]}}',
  ],
])("in %j, %s %s changes nothing else", async ([before, key, action, after]) => {
  given({ user: before });
  await save(key, action, "x");
  expect(textOf("user")).toBe(after);
});

test("fields of a model's options are saved one by one, also at once", async () => {
  const withOptions = (fields) => `{"models":{"m":{"options":{${fields}}}}}`;
  given({ user: withOptions('/* why */ "a": 1, "b": 2') });
  const key = parseKey("models.m.options");
  await Promise.all([saveField(key, "a", null), saveField(key, "b"), saveField(key, "c", 3)]);
  expect(textOf("user")).toBe(withOptions('/* why */ "a": null, "c": 3'));
});

test("a save with no change writes nothing", async () => {
  await saveSettings("user", []);
  await save("model", "reset");
  expect(existsSync(pathOf("user"))).toBe(false);
  given({ user: { permissions: { defaultMode: "plan", allow: ["Bash"] }, env: { PORT: 80 } } });
  const { ino } = statSync(pathOf("user"));
  for (const change of [
    ["permissions.permissionMode", "set", "plan"],
    ["permissions.allow", "add", "Bash"],
    ["env.PORT", "set", "80"],
  ]) {
    await save(...change);
    expect(statSync(pathOf("user")).ino).toBe(ino);
  }
});

test.for([
  ['{\n"a" 1}', "model", "x", /line 2/],
  ['{"model":"a","model":"b"}', "model", "x", /more than once/],
  ['{"permissions":"deny Bash"}', "permissions.permissionMode", "plan", /expected an object/],
  [Buffer.from('{"a":"caf\xe9"}', "latin1"), "model", "x", /not in UTF-8/],
  ["{}", "env.WAVE_SERVER_URL", "wave.example.com", /starts with http/],
  ["{}", "maxInputTokens", -1, /maxInputTokens/],
  ["{}", "language", " ", /empty/],
])("%s stays as it is when %s cannot be saved", async ([user, key, value, cause]) => {
  given({ user });
  const changes = [
    { key: "fastModel", action: "set", value: "fine" },
    { key, action: "set", value },
  ];
  await expect(saveSettings("user", changes)).rejects.toThrow(cause);
  expect(readFileSync(pathOf("user"))).toEqual(Buffer.from(user));
});

test("any edit of any layout gives the right value and keeps every comment", async () => {
  const name = fc.constantFrom("a", "b", "c");
  const leaf = fc.oneof(
    fc.string({ unit: fc.constantFrom("x", '"', ",", "}", "浪") }),
    fc.array(fc.nat(), { maxLength: 2 }),
  );
  const gaps = fc.iterator(fc.constantFrom("", " ", "\n", "\r\n\t", " /*,c*/ ", " //}c\n"), { minLength: Infinity });
  const json = fc.dictionary(name, fc.dictionary(name, leaf, { noNullPrototype: true }), { noNullPrototype: true });
  await fc.assert(
    fc.property(json, gaps, fc.boolean(), name, name, fc.option(leaf), (before, gap, trailing, outer, inner, value) => {
      const pad = (text) => gap.next().value + text + gap.next().value;
      const print = (node) => {
        if (typeof node === "string" || Array.isArray(node)) return JSON.stringify(node);
        const fields = Object.entries(node).map(([key, each]) => pad(`"${key}": ${print(each)}`));
        return `{${fields.join(",")}${trailing && fields.length > 0 ? "," : ""}${gap.next().value}}`;
      };
      const text = print(before);
      const edited = value === null ? removeAt(text, [outer, inner]) : setAt(text, [outer, inner], value);
      const errors = [];
      const changed = (value !== null || before[outer]) && {
        [outer]: { ...before[outer], [inner]: value ?? undefined },
      };
      expect(parse(edited, errors, { allowTrailingComma: true })).toEqual({ ...before, ...changed });
      expect(errors).toEqual([]);
      const comments = (version) => version.match(/\/\*,c\*\/|\/\/}c/g);
      expect(comments(edited)).toEqual(comments(text));
    }),
    { numRuns: 500 },
  );
});
