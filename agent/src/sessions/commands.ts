import type { Prompt } from "@wavedeck/protocol";
import { slashCommand } from "../extensions/markdown/slash.ts";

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
  const { name = "", args = "" } = slashCommand(text) ?? {};
  switch (name.toLowerCase()) {
    case "clear":
      return args ? { type: "message" } : { type: "clear" };
    case "reload-plugins":
      return { type: "reloadPlugins" };
    case "compact":
      return { type: "compact", focus: args };
    case "rename":
      return { type: "rename", title: args };
    case "model":
      return /\s/.test(args) ? { type: "message" } : { type: "model", name: args };
    default:
      return { type: "message" };
  }
}
