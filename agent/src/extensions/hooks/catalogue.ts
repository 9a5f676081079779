import { ruleProblem } from "../../permissions/rules.ts";
import type { Dialect, Entry } from "../../settings/interpret.ts";
import type { Handler, HookGroup } from "../../settings/shapes/hooks.ts";
import type { Plugin } from "../plugins/plugin.ts";
import { eventNamed, type HookEvent, traitsOf } from "./events.ts";
import type { HookHost } from "./fire.ts";
import { isValidMatcher } from "./matcher.ts";

export interface Hook {
  /** In its usual spelling, if it is one of ours. */
  event: string;
  /** Empty where everything fits, or the event has nothing to match. */
  matcher: string;
  handler: Handler;
  dialect: Dialect;
  entry: Entry;
  plugin?: Plugin;
  /** Why it never runs. */
  inactive?: "type" | "shell" | "event" | "matcher" | "condition" | "disabled" | "untrusted";
}

/** One hook, at the moment that it is for. */
export interface Firing {
  host: HookHost;
  event: HookEvent;
  hook: Hook;
  input: Record<string, unknown>;
}

/** Every hook of the settings and the plugins, in the order in which they run: the organisation's have the last word. */
export function listHooks({ settings, plugins }: Pick<HookHost, "settings" | "plugins">): Hook[] {
  const { entries, waiting } = settings.resolver;
  const trusted = settings.stillTrusted(entries.filter(({ key }) => /^hooks\.|^disableAllHooks$/.test(key)));
  const switches = trusted.filter(({ key }) => key === "disableAllHooks");
  const isOff = ({ entry, dialect }: Hook): boolean =>
    entry.layer !== "managed" && switches.findLast((each) => !each.dialect || each.dialect === dialect)?.value === true;
  const hooks = [
    ...[...entries, ...waiting].flatMap((entry) => hooksOf(entry)),
    ...plugins.flatMap((plugin) => plugin.entries.flatMap((entry) => hooksOf(entry, plugin))),
  ];
  return hooks
    .map((hook): Hook => {
      const untrusted = !hook.plugin && !trusted.includes(hook.entry);
      return { ...hook, inactive: untrusted ? "untrusted" : isOff(hook) ? "disabled" : flawOf(hook) };
    })
    .sort((a, b) => Number(isManaged(a)) - Number(isManaged(b)));
}

const isManaged = ({ entry, plugin }: Hook): boolean => !plugin && entry.layer === "managed";

function hooksOf(entry: Entry, plugin?: Plugin): Hook[] {
  if (entry.pattern !== "hooks.*") return [];
  const [, written = ""] = entry.path;
  const { matcher, hooks } = entry.value as HookGroup;
  const dialect = plugin?.dialect ?? entry.dialect ?? "wave";
  const event = eventNamed(written);
  const subject = event && traitsOf(event).subject;
  const matches = !event || subject === "tool_name" || (subject && dialect === "claude");
  const pattern = matches && matcher?.trim() !== "*" ? (matcher?.trim() ?? "") : "";
  return hooks.map((handler) => ({ event: event ?? written, matcher: pattern, handler, dialect, entry, plugin }));
}

function flawOf({ event, matcher, handler, dialect }: Hook): Hook["inactive"] {
  const known = eventNamed(event);
  if (!known) return "event";
  // All that a model can do is object.
  const types = traitsOf(known).blocks ? ["command", "http", "prompt"] : ["command", "http"];
  if (!types.includes(handler.type)) return "type";
  if (handler.shell && handler.shell !== "bash") return "shell";
  if (!isValidMatcher(matcher, dialect)) return "matcher";
  if (handler.if && (traitsOf(known).subject !== "tool_name" || ruleProblem(handler.if))) return "condition";
  return undefined;
}

export const runsApart = ({ handler }: Hook): boolean =>
  handler.type === "command" && Boolean(handler.async || handler.asyncRewake);

/** As the user wrote it. */
export function labelOf({ handler }: Hook): string {
  const { command, args = [], url, prompt, tool } = handler;
  return [command ?? url ?? prompt ?? tool, ...args].join(" ");
}
