import { ProblemError, type SettingValue } from "@wavedeck/protocol";
import { settingsWarnings } from "../sessions/settings-problems.ts";
import { changeSettings } from "../sessions/setup.ts";
import { definitionOf } from "../settings/definitions.ts";
import { type Key, keyAt, parseKey } from "../settings/keys.ts";
import { rank, variables } from "../settings/resolver.ts";
import { saveField } from "../settings/save.ts";
import { Settings } from "../settings/settings.ts";
import { shownLists, shownValues } from "../settings/shown.ts";
import { realFolder } from "../system/folder.ts";
import { Reporter } from "./reporter.ts";
import { printValues } from "./values.ts";

const warn = (message: string): void => new Reporter(false).warn(message);

/** A variable that stands in for a key is shown as that key. */
const nameOf = (key: string): string =>
  Object.entries(variables).find(([, [variable]]) => variable === key)?.[0] ?? key;

export function get(wanted: string | undefined, { json }: { json?: boolean }): void {
  const settings = new Settings(realFolder("."));
  for (const { message } of settingsWarnings(settings)) warn(message);
  const single = Object.entries(shownValues(settings)).map(([key, found]) => ({ ...found, key }));
  const all = [...single, ...shownLists(settings)];
  const within = all.filter(({ key }) => wanted === undefined || key.startsWith(`${wanted}.`));
  const isGroup = wanted === undefined || within.length > 0 || keyAt([wanted]) === "group";
  const name = isGroup ? undefined : nameOf(parseKey(wanted).key);
  const rows = name === undefined ? within : all.filter(({ key }) => key === name);
  if (json) console.log(JSON.stringify(byKey(rows), null, 2));
  else printValues(rows);
}

/** A list is one value, with the highest layer that adds to it and the layer of each element. */
function byKey(rows: SettingValue[]): Record<string, object> {
  return Object.fromEntries(
    rows.map(({ key, value, layer }) => {
      if (!definitionOf(parseKey(key).pattern).list) return [key, { value, layer }];
      const elements = rows.filter((row) => row.key === key);
      return [key, { value: elements.map((row) => row.value), layer, layers: elements.map((row) => row.layer) }];
    }),
  );
}

/** A dotted key may go on to one field of a request's body. */
function fieldOf(dotted: string): [Key, string] | undefined {
  const [, body, field] = /^(models\..+\.(?:options|disableThinkingOptions))\.([^.]+)$/.exec(dotted) ?? [];
  return body && field ? [parseKey(body), field] : undefined;
}

export async function set(dotted: string, typed: string): Promise<void> {
  const field = fieldOf(dotted);
  if (field) return saveField(...field, parsed(typed, dotted));
  const { key, pattern } = parseKey(dotted);
  const { schema, list } = definitionOf(pattern);
  const isText = schema.safeParse(typed).success && !(list && typed.trim().startsWith("["));
  const value = isText ? typed : parsed(typed, key, list);
  // One rule must not replace all the others unless it comes as a whole list.
  await changeSettings("user", [{ key, action: list && !Array.isArray(value) ? "add" : "set", value }]);
  const winner = list ? undefined : new Settings(realFolder(".")).resolver.find(nameOf(key));
  if (winner && (rank(winner.layer) > rank("user") || winner.key !== key)) {
    warn(`Saved, but ${winner.key} in the ${winner.layer} settings counts here.`);
  }
}

function parsed(typed: string, key: string, list?: boolean): unknown {
  try {
    return JSON.parse(typed);
  } catch {
    if (list && typed.trim().startsWith("[")) throw new ProblemError("invalid", `${key}: the list is not valid JSON.`);
    // It may be text after all. If not, saving says what was expected.
    return typed;
  }
}

export function unset(key: string): Promise<void> {
  const field = fieldOf(key);
  return field ? saveField(...field) : changeSettings("user", [{ key, action: "reset" }]);
}

export async function schema(): Promise<void> {
  console.log(JSON.stringify((await import("../settings/json-schema.ts")).settingsJsonSchema(), null, 2));
}
