import type { Item, ItemOf } from "@wavedeck/protocol";
import type { Access, Policy } from "../../permissions/types.ts";
import type { Dialect } from "../../settings/interpret.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Target } from "../../settings/types.ts";
import type { Workbench } from "../../tools/workbench.ts";
import type { Context } from "../../transcripts/context.ts";
import type { EntryOf } from "../../transcripts/entries.ts";
import type { Plugin } from "../plugins/plugin.ts";
import type { HookEvent } from "./events.ts";

/** Where hooks run and report. A turn is one. */
export interface HookHost {
  sessionId: string;
  cwd: string;
  signal: AbortSignal;
  settings: Settings;
  plugins: readonly Plugin[];
  /** Set in a subagent's turn. */
  subagent?: { id: string; type: string };
  workbench?: Workbench;
  context?: Context;
  rows?: { show(item: Item): void; remove(id: string): void };
  policy?(): Policy;
  fastTarget?(): Target;
  record(entry: EntryOf<"hook" | "usage">): Promise<void>;
}

export interface Occasion {
  /** What the call would do with these arguments, for a hook's `if`. */
  access?(input: unknown): Access;
  /** The one dialect in which this is an event. */
  only?: Dialect;
}

/** What the hooks of one event have answered, together. */
export interface HookAnswer {
  /** Why they object. */
  block?: string;
  /** Why the whole turn is to end. */
  halt?: string;
  permission?: "allow" | "ask";
  /** Replaces the call's arguments. */
  input?: Record<string, unknown>;
  /** Text for the model. */
  context: string[];
}

export function hasHooks({ settings, plugins }: Pick<HookHost, "settings" | "plugins">, event: HookEvent): boolean {
  const key = `hooks.${event}`.toLowerCase();
  return [settings.resolver, ...plugins].some(({ entries }) =>
    entries.some((entry) => entry.pattern === "hooks.*" && entry.key.toLowerCase() === key),
  );
}

/** Runs an event's hooks with these further input fields. Stop ends them and does not throw, so check the signal. */
export async function fireHooks(
  host: HookHost,
  event: HookEvent,
  fields: Record<string, unknown>,
  occasion: Occasion = {},
): Promise<HookAnswer> {
  if (!hasHooks(host, event)) return { context: [] };
  return (await import("./run.ts")).runHooks(host, event, fields, occasion);
}

export function describeHook({ event, command, outcome, text }: Omit<ItemOf<"hook">, "id">): string {
  const verb = {
    running: "is running",
    failed: "failed",
    timedOut: "timed out",
    skipped: "was skipped",
    blocked: "objected",
    said: "says",
  };
  return `The ${event} hook \`${command}\` ${verb[outcome]}: ${text}`;
}
