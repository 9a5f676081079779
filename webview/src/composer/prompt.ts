import type { Attachment, Prompt } from "@wavedeck/protocol";

/** A prompt as the composer holds it: a shell command still has its `!`. */
export interface Typed {
  text: string;
  files: string[];
  attachments: Attachment[];
}

export const NOTHING_TYPED: Typed = { text: "", files: [], attachments: [] };

/** `![` begins a Markdown image. */
export function isShell(text: string): boolean {
  return text.startsWith("!") && !text.startsWith("![");
}

export function toPrompt({ text, files, attachments }: Typed): Prompt {
  return {
    ...(isShell(text) ? { text: text.slice(1).trim(), shell: true } : { text: text.trimEnd() }),
    ...(files.length > 0 && { files }),
    ...(attachments.length > 0 && { attachments }),
  };
}

export function toTyped({ text, shell, files = [], attachments = [] }: Prompt): Typed {
  // The space keeps a command such as `[ -f x ]` from reading as an image.
  const prefix = shell ? (text.startsWith("[") ? "! " : "!") : "";
  return { text: prefix + text, files, attachments };
}

export function isSendable(typed: Typed): boolean {
  const { text, shell, files, attachments } = toPrompt(typed);
  return text !== "" || (!shell && (files ?? attachments) !== undefined);
}

/** Loses nothing of either, and lists no chip twice. */
export function merge(first: Typed, second: Typed): Typed {
  const attachments = [...first.attachments, ...second.attachments];
  return {
    text: [first.text, second.text].filter(Boolean).join("\n"),
    files: [...new Set([...first.files, ...second.files])],
    attachments: [...new Map(attachments.map((attachment) => [attachment.id, attachment])).values()],
  };
}

/** Deleting a file's mention from the text takes its chip away too. */
export function withText(typed: Typed, text: string): Typed {
  const files = typed.files.filter((path) => text.includes(`@${path}`) || !typed.text.includes(`@${path}`));
  return { ...typed, text, files };
}

export function withoutFile(typed: Typed, path: string): Typed {
  const text = `${typed.text} `.replaceAll(`@${path} `, "");
  return { ...typed, text: text.replace(/ $/, ""), files: typed.files.filter((file) => file !== path) };
}

/** The `@query` that ends at the caret. An `@` inside a word, as in an address, starts none. */
export function mentionAt(text: string, caret: number): { start: number; query: string } | undefined {
  const query = /(?<![\w@])@([^\s@]*)$/.exec(text.slice(Math.max(0, caret - 300), caret))?.[1];
  return query === undefined || isShell(text) ? undefined : { start: caret - query.length - 1, query };
}
