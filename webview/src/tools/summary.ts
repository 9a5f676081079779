import type { ItemOf, Todo } from "@wavedeck/protocol";
import { firstChangedLine } from "../diff/chunks.ts";
import type { FileReference } from "../ide/references.ts";
import type { IconName } from "../ui/Icon.tsx";
import { relativeTo } from "../ui/paths.ts";
import type { Messages } from "./messages.ts";

type Call = ItemOf<"tool">;

/** What a call's one line says. */
export interface Summary {
  icon: IconName;
  verb: string;
  subject?: string;
  note?: string;
}

/** A model can send anything as an argument, so nothing is assumed about its type. */
export function textArgument(call: Call, name: string): string {
  const value = call.input[name];
  return typeof value === "string" ? value : "";
}

export function isKnownTool(name: string, t: Messages): name is keyof Messages["verbs"] {
  return Object.hasOwn(t.verbs, name);
}

export function summarize(call: Call, cwd: string, t: Messages): Summary {
  const { name, detail = {} } = call;
  if (!isKnownTool(name, t)) {
    const verb = name.replace(/^mcp__(.+?)__/, "$1 · ");
    return { icon: "tool", verb, subject: Object.values(call.input).find((value) => typeof value === "string") };
  }
  const verb = t.verbs[name];
  const text = (argument: string): string => textArgument(call, argument);
  const path = (argument: string): string => relativeTo(cwd, text(argument));
  const counted = (say: (count: number) => string): string | undefined =>
    detail.count === undefined ? undefined : say(detail.count);
  const search = (): string =>
    [text("pattern"), path("path"), text("glob")].filter((part) => part && part !== cwd).join(" · ");

  switch (name) {
    case "Read":
      return { icon: "view", verb, subject: path("file_path"), note: counted(t.lines) };
    case "Write":
      return { icon: "fileAdd", verb, subject: path("file_path") };
    case "Edit":
      return { icon: "edit", verb, subject: path("file_path") };
    case "Bash":
      return { icon: "terminal", verb, subject: text("command"), note: detail.jobId && t.background };
    case "BashOutput":
      return { icon: "terminal", verb, subject: text("bash_id") };
    case "KillShell":
      return { icon: "stop", verb, subject: text("shell_id") };
    case "Grep":
      return { icon: "search", verb, subject: search(), note: counted(t.results) };
    case "Glob":
      return { icon: "search", verb, subject: search(), note: counted(t.files) };
    case "WebFetch":
      return { icon: "cloud", verb, subject: text("url") };
    case "LSP": {
      const subject = [text("operation"), text("query"), path("filePath")].filter(Boolean).join(" · ");
      return { icon: "search", verb, subject, note: counted(t.results) };
    }
    case "TodoWrite":
      return { icon: "todo", verb, note: detail.todos && todoProgress(detail.todos) };
    case "AskUserQuestion":
      return { icon: "question", verb, subject: detail.answers?.map(({ answer }) => answer).join(" · ") };
    case "Agent":
      return {
        icon: "subagent",
        verb: text("subagent_type") || verb,
        subject: text("description") || text("prompt"),
        note: counted(t.calls),
      };
    case "Skill":
      return { icon: "skill", verb, subject: `${text("skill")} ${text("args")}`.trim(), note: counted(t.calls) };
    case "ExitPlanMode":
      return { icon: "plan", verb };
  }
}

/** The file that a call read or changed, and where in it. */
export function fileOf(call: Call): FileReference | undefined {
  const { name, input, status, detail } = call;
  if (detail?.diff && status === "done") return { path: detail.diff.path, line: firstChangedLine(detail.diff) };
  const path = textArgument(call, "file_path");
  if (!path || (name !== "Read" && name !== "Edit")) return undefined;
  return { path, line: Number.isInteger(input.offset) ? Math.max(1, Number(input.offset)) : undefined };
}

export function todoProgress(todos: Todo[]): string {
  return `${todos.filter(({ status }) => status === "completed").length}/${todos.length}`;
}
