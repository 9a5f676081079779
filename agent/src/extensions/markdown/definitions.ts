import { type PermissionMode, permissionModes } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { pathPatternProblem } from "../../permissions/path-pattern.ts";
import { HookGroup } from "../../settings/shapes/hooks.ts";
import { validate } from "../../system/validate.ts";
import type { MarkdownFile } from "./front-matter.ts";
import { piecesOf } from "./pieces.ts";
import type { Origin } from "./places.ts";

interface Described extends Origin {
  name: string;
  description: string;
  body: string;
}

/** They run while the skill or the subagent is in use. */
type Hooks = Record<string, HookGroup[]>;

/** A command or a skill. They differ in where they are kept, and in whether the model is told of them. */
export interface Skill extends Described {
  kind: "command" | "skill";
  /** The name that it would have without one of its own. */
  folderName?: string;
  /** The inline commands of its body. */
  commands: string[];
  /** With any, the model is told of it once a matching file is in the conversation. */
  paths: string[];
  argumentHint?: string;
  argumentNames: string[];
  allowedTools: string[];
  hooks: Hooks;
  model?: string;
  /** The subagent that it runs in, if it is not to join the conversation. */
  fork?: string;
  forUser: boolean;
  forModel: boolean;
}

export interface Subagent extends Described {
  kind: "agent";
  /** All of the session's, unless listed. */
  tools?: string[];
  disallowedTools: string[];
  hooks: Hooks;
  model?: string;
  mode?: PermissionMode;
  maxTurns?: number;
  /** Loaded before it starts. */
  skills: string[];
}

export interface Rule extends Described {
  kind: "rule";
  /** With any, it applies once a matching file is in the conversation. */
  paths: string[];
  priority: number;
}

export type Definition = Skill | Subagent | Rule;

const LONGEST_DESCRIPTION = 1500;
const MOST_COMMANDS = 50;
const LONGEST_COMMAND = 10_000;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,127}$/u;

/** The name that a file has unless it gives itself one. */
export function nameFrom({ kind, plugin }: Origin, names: string[]): string {
  const own = (kind === "agent" ? names.slice(-1) : names).join(kind === "rule" ? "/" : ":").replace(/\.md$/i, "");
  return plugin ? `${plugin.name}:${own}` : own;
}

/** Throws what is wrong with the file. */
export function define(file: MarkdownFile, origin: Origin, names: string[]): Definition {
  const { kind } = origin;
  if (!file.body) throw new Error("There is no text after the front matter.");
  const given = (kind === "skill" || kind === "agent") && file.text("name");
  // Claude Code lets a skill have a title such as "PDF tools" for its name.
  const usable = given && (kind === "agent" || NAME.test(given));
  const name = nameFrom(origin, usable ? [given.replace(`${origin.plugin?.name}:`, "")] : names);
  if (kind !== "rule" && !NAME.test(kind === "agent" ? name.replaceAll(" ", "-") : name)) {
    throw new Error(`"${name}" cannot be a name. Use up to 128 letters, digits and _ . - characters.`);
  }
  const stated = [file.text("description"), file.text("when_to_use")].filter(Boolean).join(" ");
  if (!stated && (kind === "agent" || (kind === "skill" && origin.dialect === "wave"))) {
    throw new Error("The front matter has no description, which tells the model when to use it.");
  }
  const firstLine = (file.body.split("\n", 1)[0] ?? "").replace(/^#+\s*/, "").slice(0, 200);
  // Claude Code writes a subagent's examples on one line, with each break as an escape.
  const description = (stated || firstLine)
    .replace(kind === "agent" ? /(?:\s|\\+n)+/g : /\s+/g, " ")
    .slice(0, LONGEST_DESCRIPTION);
  const described = { ...origin, name, description, body: file.body };
  if (kind === "agent") return { ...described, kind, ...subagentFields(file) };
  if (kind === "rule") return { ...described, kind, paths: pathsOf(file), priority: file.number("priority") ?? 0 };
  const commands = piecesOf(file.body).flatMap((piece) => ("command" in piece ? piece.command : []));
  if (commands.length > MOST_COMMANDS || commands.some(({ length }) => length > LONGEST_COMMAND)) {
    throw new Error(`It may run up to ${MOST_COMMANDS} commands of ${LONGEST_COMMAND} characters each.`);
  }
  const offered = kind === "skill" || (origin.dialect === "claude" && stated !== "");
  return {
    ...described,
    kind,
    folderName: nameFrom(origin, names),
    commands,
    paths: pathsOf(file),
    argumentHint: file.text("argument-hint"),
    argumentNames: file.list("arguments") ?? [],
    hooks: hooksOf(file),
    allowedTools: file.list("allowed-tools") ?? [],
    model: file.text("model"),
    fork: file.text("context")?.toLowerCase() === "fork" ? (file.text("agent") ?? "general-purpose") : undefined,
    forUser: file.flag("user-invocable") ?? true,
    forModel: !file.flag("disable-model-invocation") && offered,
  };
}

const hooksOf = (file: MarkdownFile): Hooks =>
  validate(z.record(z.string(), z.array(HookGroup)), file.mapping("hooks"), "hooks");

function subagentFields(file: MarkdownFile): Omit<Subagent, keyof Described> {
  const [mode, maxTurns] = [file.text("permissionMode"), file.number("maxTurns")];
  if (maxTurns !== undefined && maxTurns < 1) throw new Error("maxTurns must be at least 1.");
  return {
    tools: file.list("tools"),
    hooks: hooksOf(file),
    disallowedTools: file.list("disallowedTools") ?? [],
    model: file.text("model"),
    mode: permissionModes.find((known) => known.toLowerCase() === mode?.toLowerCase()),
    maxTurns,
    skills: file.list("skills") ?? [],
  };
}

function pathsOf(file: MarkdownFile): string[] {
  const paths = file.list("paths", /,/) ?? [];
  for (const glob of paths) {
    const problem = pathPatternProblem(glob);
    if (problem) throw new Error(`The path "${glob}" cannot be used: ${problem}.`);
  }
  return paths;
}
