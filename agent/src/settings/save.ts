import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { type FileLayer, ProblemError, type SettingChange } from "@wavedeck/protocol";
import { getNodeValue } from "jsonc-parser";
import { validate } from "../system/validate.ts";
import { definitionOf } from "./definitions.ts";
import { settingsPaths, settingsText, userSettingsPath } from "./file.ts";
import { type Entry, type Interpreted, interpret, misplaced } from "./interpret.ts";
import { withSettingsLock, writeText } from "./jsonc.ts";
import { type Key, parseKey } from "./keys.ts";
import { nodeAt, removeAt, setAt } from "./splice.ts";
import { isTrusted, recordOwnEdit } from "./trust.ts";

interface Checked extends Key {
  action: SettingChange["action"];
  /** One for each element, if a whole list is set. */
  values: unknown[];
}

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Makes all the changes in one file, or none. Nothing is written if they change nothing. */
export async function saveSettings(layer: FileLayer, changes: SettingChange[], cwd?: string): Promise<void> {
  const path = settingsPaths(cwd)[layer];
  if (!path) throw new ProblemError("invalid", `There are no ${layer} settings here. Choose a project's folder.`);
  const checked = changes.map((change) => check(change, layer));
  if (checked.length === 0) return;
  await withSettingsLock(() => {
    const read = (text: string): Interpreted => interpret(path, text, layer);
    const before = settingsText(path);
    const after = checked.reduce((text, change) => apply(text, change, read, path), before);
    const folder = layer === "user" ? undefined : cwd;
    if (after !== before) {
      if (folder) assertOwnFile(folder, path);
      if (folder && layer === "local") keepOutOfGit(folder, dirname(path));
      writeText(path, after);
    }
    if (!folder) return;
    const kept = read(after).entries;
    const isGone = (old: Entry): boolean => !kept.some(({ key, value }) => key === old.key && same(value, old.value));
    const added = checked.flatMap(({ key, action, values }) =>
      action === "remove" ? [] : values.map((value) => ({ key, value })),
    );
    recordOwnEdit(folder, added, read(before).entries.filter(isGone));
  });
}

/** Changes one field of an object in the user's file, such as a model's `options`. With no value, takes it out. */
export function saveField({ key, path }: Key, field: string, value?: unknown): Promise<void> {
  return withSettingsLock(() => {
    const file = userSettingsPath();
    const before = settingsText(file);
    const written = interpret(file, before, "user").places.findLast((place) => place.key === key)?.written;
    const at = [...(written ?? path), field];
    const node = nodeAt(before, at);
    if (same(node && getNodeValue(node), value)) return;
    writeText(file, value === undefined ? removeAt(before, at) : setAt(before, at, value));
  });
}

export const allowAlways = (cwd: string, rules: string[]): Promise<void> =>
  saveSettings(
    "local",
    rules.map((value) => ({ key: "permissions.allow", action: "add", value })),
    cwd,
  );

function check({ key: dotted, action, value }: SettingChange, layer: FileLayer): Checked {
  const key = parseKey(dotted);
  if (action === "reset") return { ...key, action, values: [] };
  const { schema, list } = definitionOf(key.pattern);
  const cause = misplaced(key, layer) ?? (action === "set" || list ? undefined : "it is not a list");
  if (cause) throw new ProblemError("invalid", `${key.key}: ${cause}.`);
  const given = list && action === "set" && Array.isArray(value) ? value : [value];
  const values = given.map((each) => validate(schema, each, key.key));
  if (key.pattern !== "env.*" && values.includes("")) throw new ProblemError("invalid", `${key.key} cannot be empty.`);
  return { ...key, action, values };
}

function apply(text: string, change: Checked, read: (text: string) => Interpreted, file: string): string {
  const valuesIn = (version: string): unknown[] =>
    read(version).entries.flatMap(({ key, value }) => (key === change.key ? [value] : []));
  const { action, values } = change;
  const current = valuesIn(text);
  const others = current.filter((value) => !same(value, values[0]));
  const withIt = others.length < current.length ? current : [...current, ...values];
  const wanted = { set: values, reset: [], add: withIt, remove: others }[action];
  const places = read(text).places.filter(({ key }) => key === change.key);
  if (action === "reset" ? places.length === 0 : same(current, wanted)) return text;

  const edited = edit(text, places.at(-1)?.written ?? change.path, change);
  const [had, has] = [read(text), read(edited)].map(({ lostDenials }) => lostDenials);
  if (had && !has && change.key !== "permissions.deny") throw new ProblemError("settings", had.message);
  const settled = (list: unknown[]): string[] => list.map((value) => JSON.stringify(value)).sort();
  if (same(settled(valuesIn(edited)), settled(wanted))) return edited;
  throw new ProblemError("settings", `${file} sets ${change.key} more than once. Remove one of them first.`);
}

function edit(text: string, path: string[], { action, values, pattern }: Checked): string {
  const [value] = values;
  if (action === "reset") return removeAt(text, path);
  if (action === "set") return setAt(text, path, definitionOf(pattern).list ? values : value);
  const node = nodeAt(text, path);
  if (node?.type !== "array") {
    // A single rule may stand without its brackets.
    const lone = node && node.type !== "null" ? [getNodeValue(node)] : [];
    return setAt(text, path, action === "add" ? [...lone, value] : []);
  }
  const elements = node.children ?? [];
  if (action === "add") return setAt(text, [...path, elements.length], value);
  const { schema } = definitionOf(pattern);
  return elements.reduceRight(
    (rest, element, index) =>
      same(schema.safeParse(getNodeValue(element)).data, value) ? removeAt(rest, [...path, index]) : rest,
    text,
  );
}

/** A cloned repository could make the name a link to the user's own settings, or to any other file. */
function assertOwnFile(cwd: string, path: string): void {
  const link = [dirname(path), path].find((part) => lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link && !isTrusted(cwd)) throw new ProblemError("settings", `${link} is a link. Trust the folder first.`);
}

/** An ignore file that ignores itself leaves no trace in `git status`, and works before there is a repository. */
function keepOutOfGit(cwd: string, folder: string): void {
  const path = join(folder, ".gitignore");
  const text = settingsText(path);
  if (/^\/?(settings\.local\.json|\*)\s*$/m.test(text)) return;
  assertOwnFile(cwd, path);
  writeText(path, `${text ? text.replace(/\n?$/, "\n") : "/.gitignore\n"}/settings.local.json\n`);
}
