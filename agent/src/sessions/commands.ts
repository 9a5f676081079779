import type { Prompt } from "@wavedeck/protocol";

export type Command =
  | { type: "message" }
  | { type: "shell" }
  | { type: "clear" }
  | { type: "reloadPlugins" }
  | { type: "compact"; focus: string }
  | { type: "model"; name: string }
  | { type: "rename"; title: string };

/** Anything else that starts with a slash, such as a path, is an ordinary message. */
export function commandOf({ text, shell }: Prompt): Command {
  if (shell) return { type: "shell" };
  const [start = "", word = ""] = /^\s*\/([\w-]+)(?:\s|$)/.exec(text) ?? [];
  const argument = (): string => text.slice(start.length).trim();
  switch (word.toLowerCase()) {
    case "clear":
      return argument() ? { type: "message" } : { type: "clear" };
    case "reload-plugins":
      return { type: "reloadPlugins" };
    case "compact":
      return { type: "compact", focus: argument() };
    case "rename":
      return { type: "rename", title: argument() };
    case "model":
      return /\s/.test(argument()) ? { type: "message" } : { type: "model", name: argument() };
    default:
      return { type: "message" };
  }
}
