import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Attachment, toProblem } from "@wavedeck/protocol";
import { judge } from "../permissions/judge.ts";
import { hiddenFiles } from "../permissions/rules.ts";
import { resolvePath } from "../system/paths.ts";
import { attachmentPath, isImage } from "../transcripts/attachments.ts";
import type { EntryOf } from "../transcripts/entries.ts";
import type { Turn } from "./engine.ts";

const MOST_LISTED = 200;

/** What the model reads of a file that a message points to. */
type Included = NonNullable<EntryOf<"user">["included"]>[number];

export async function includeFile(file: string, turn: Turn): Promise<Included> {
  const [, name = file, first, last = first] = /^(.+)#L([1-9]\d*)(?:-(\d+))?$/s.exec(file) ?? [];
  const range = first ? { offset: Number(first), limit: Math.max(1, Number(last) - Number(first) + 1) } : {};
  const path = resolvePath(turn.cwd, name);
  const { decision } = await judge("Read", { kind: "read", path }, turn.policy());
  // What Read could not open unasked is only named, which leaves it to the usual approval.
  if (decision !== "allow") return { text: `<note>The user points to ${file}.</note>` };
  if (existsSync(path) && statSync(path).isDirectory()) return listing(path, file, turn);
  return contents(path, `The user points to ${file}`, turn, range);
}

async function listing(path: string, name: string, turn: Turn): Promise<Included> {
  const { listFiles } = await import("../system/ripgrep.ts");
  const hidden = hiddenFiles(turn.policy());
  const files = (await listFiles(path, turn.signal)).filter((file) => !hidden(join(path, file)));
  const more = files.length > MOST_LISTED ? [`and ${files.length - MOST_LISTED} more`] : [];
  return {
    text: [
      `<note>The user points to the folder ${name}, which holds:</note>`,
      ...files.slice(0, MOST_LISTED),
      ...more,
    ].join("\n"),
  };
}

export async function includeAttachment(attachment: Attachment, turn: Turn): Promise<Included> {
  const { id, name, mediaType } = attachment;
  const introduction = `The user attached ${name}, stored as ${attachmentPath(id)}`;
  if (isImage(mediaType)) return { text: `<note>${introduction}.</note>`, images: [attachment] };
  return contents(attachmentPath(id), introduction, turn);
}

async function contents(
  path: string,
  introduction: string,
  { settings, workbench }: Turn,
  range = {},
): Promise<Included> {
  const { viewFile } = await import("../tools/files/view.ts");
  try {
    const { text, images } = await viewFile(path, range, { secrets: settings.secrets, workbench });
    return { text: `<note>${introduction}:</note>\n<file>\n${text}\n</file>`, images };
  } catch (error) {
    return { text: `<note>${introduction}. ${toProblem(error).message}</note>` };
  }
}
