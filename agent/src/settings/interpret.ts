import { type Problem, type SettingsLayer, toProblem } from "@wavedeck/protocol";
import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { validate } from "../system/validate.ts";
import { fromClaudeRule } from "./claude-rules.ts";
import { definitionOf } from "./definitions.ts";
import { lineAt, parseJsonc } from "./jsonc.ts";
import { type Key, keyAt } from "./keys.ts";

/** Whose rules a file follows, where Wave's and Claude Code's differ. */
export type Dialect = "wave" | "claude";

/** The one group of settings that a file supplies. A `bare` file may also be that group's object itself. */
export interface Part {
  group: "hooks" | "mcpServers" | "lspServers";
  bare?: boolean;
  /** More groups, by the names that they have in the file. */
  also?: Record<string, string>;
  dialect?: Dialect;
}

/** One value of one layer, or one element of a list. */
export interface Entry extends Key {
  value: unknown;
  layer: SettingsLayer;
  /** The file and line, for messages. */
  source?: string;
  /** The user set it for this very folder, in a file of their own. */
  forFolder?: true;
  dialect?: Dialect;
}

export interface Interpreted {
  entries: Entry[];
  problems: Problem[];
  /** Where each setting stands, as it is spelled there, wrong values included. */
  places: { key: string; written: string[] }[];
  /** The objects that hold settings, empty ones included. */
  groups: string[][];
  /** Why some deny rules may be missing from the entries. */
  lostDenials?: Problem;
}

/** These choose programs that run for every session. */
const SYSTEM_ONLY = ["env.WAVE_SHELL", "env.WAVE_GIT_BASH_PATH", "env.WAVE_PLUGIN_GIT_TIMEOUT_MS"];

/** Why a layer cannot set a key at all. */
export function misplaced({ key, path }: Key, layer: SettingsLayer): string | undefined {
  if (SYSTEM_ONLY.includes(key)) return "it is read only from the system's environment";
  if (key === "env.WAVE_SERVER_URL" && layer !== "user") return "it can be set only in the user's settings";
  return path[0] === "env" && !/^[^=\0]+$/.test(path[1] ?? "") ? "this is no name for a variable" : undefined;
}

/** Takes each value by itself, so that a wrong one voids no other. Throws if the text is not JSON. */
export function interpret(file: string, text: string, layer: SettingsLayer, part?: Part): Interpreted {
  const result: Interpreted = { entries: [], problems: [], places: [], groups: [] };
  // Nodes are visited in the order of the text, so lines are counted once.
  const reached = { offset: 0, line: 1 };
  function sourceOf({ offset }: Node): string {
    reached.line += lineAt(text.slice(reached.offset, offset), offset) - 1;
    reached.offset = offset;
    return `${file}, line ${reached.line}`;
  }

  function complain(node: Node, key: string, cause: string): void {
    const problem: Problem = { code: "settings", message: `${sourceOf(node)}: ${key}: ${cause}.` };
    result.problems.push(problem);
    if (/^permissions(\.deny)?$/i.test(key)) result.lostDenials ??= problem;
  }

  function take(node: Node, key: Key): void {
    const value: unknown = getNodeValue(node);
    if (value === null || (value === "" && key.pattern !== "env.*")) return;
    try {
      const checked = validate(definitionOf(key.pattern).schema, value, "");
      result.entries.push({
        ...key,
        value: checked,
        layer,
        source: sourceOf(node),
        ...(part?.dialect && { dialect: part.dialect }),
      });
    } catch (error) {
      complain(node, key.key, toProblem(error).message.replace(/^: (Invalid \w+: )?/, ""));
    }
  }

  function visit(node: Node, written: string[]): void {
    const key = keyAt(written);
    const dotted = written.join(".");
    if (key === "group") {
      if (node.type === "object") {
        result.groups.push(written);
        visitAll(node, written);
      } else if (node.type !== "null") complain(node, dotted, "expected an object");
    } else if (key) {
      result.places.push({ key: key.key, written });
      const cause = misplaced(key, layer);
      const isList = node.type === "array" && definitionOf(key.pattern).list;
      if (!cause) for (const element of isList ? (node.children ?? []) : [node]) take(element, key);
      else if (layer !== "managed") complain(node, key.key, cause);
      // Other tools' keys are welcome, but these look like rules that the user is counting on.
    } else if (/^(permission|deny$|allow$)/i.test(dotted)) {
      const cause = 'this is no setting, so it has no effect. Rules go in "permissions": { "allow": [], "deny": [] }';
      result.problems.push({ code: "settings", message: `${sourceOf(node)}: ${dotted}: ${cause}.` });
    }
  }

  function visitAll(object: Node | undefined, written: string[], except?: string): void {
    for (const { children: [name, value] = [] } of object?.children ?? []) {
      if (name && value && name.value !== except) visit(value, [...written, name.value]);
    }
  }

  const root = parseJsonc(file, text);
  const child = (name: string): Node | undefined =>
    root?.children?.find(({ children }) => children?.[0]?.value === name)?.children?.[1];
  if (part?.bare && !child(part.group)) {
    visitAll(root, [part.group], "$schema");
  } else if (part) {
    const groups = new Map([[part.group, part.group], ...Object.entries(part.also ?? {})]);
    for (const { children: [name, value] = [] } of root?.children ?? []) {
      const group = groups.get(name?.value);
      if (group && value) visit(value, [group]);
      // What a user has kept from Claude Code is kept from us too. What they allowed it is theirs to allow again.
      const denied =
        part.dialect === "claude" && name?.value === "permissions" && value && findNodeAtLocation(value, ["deny"]);
      if (denied) visit(denied, ["permissions", "deny"]);
    }
    result.entries = result.entries.flatMap((entry) =>
      entry.key === "permissions.deny"
        ? fromClaudeRule(String(entry.value)).map((value) => ({ ...entry, value }))
        : entry,
    );
  } else {
    // The server's answer is cached whole.
    visitAll(layer === "managed" ? child("settings") : root, []);
  }
  return result;
}
