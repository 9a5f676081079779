import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Attachment, ProblemError, type Queued, toProblem } from "@wavedeck/protocol";
import { contextLimit } from "../engine/context-limit.ts";
import { saveEditors } from "../engine/editor-sync.ts";
import type { Turn } from "../engine/engine.ts";
import { toMessages } from "../engine/messages.ts";
import { estimateTokens } from "../models/tokens.ts";
import type { Message } from "../models/types.ts";
import { judge } from "../permissions/judge.ts";
import { hiddenFiles } from "../permissions/rules.ts";
import type { Target } from "../settings/types.ts";
import { resolvePath } from "../system/paths.ts";
import { attachmentPath, isImage } from "../transcripts/attachments.ts";
import { type EntryOf, stampNow } from "../transcripts/entries.ts";

const MOST_LISTED = 200;

type Included = NonNullable<EntryOf<"user">["included"]>[number];

/** A message with its files read in. One that no context could hold is refused before it can clog the session. */
export async function userEntry({ id, prompt }: Queued, turn: Turn, target?: Target): Promise<EntryOf<"user">> {
  if (prompt.files?.length) await saveEditors(turn, "read");
  const included = await Promise.all([
    ...(prompt.files ?? []).map((file) => includeFile(file, turn)),
    ...(prompt.attachments ?? []).map((attachment) => includeAttachment(attachment, turn)),
  ]);
  const entry: EntryOf<"user"> = { type: "user", ...stampNow(id), prompt, ...(included.length > 0 && { included }) };
  try {
    if (target) assertFits(toMessages({ entries: [entry] }), target);
  } catch (error) {
    turn.workbench.forgetFiles();
    throw error;
  }
  return entry;
}

export function assertFits(message: string | Message[], target: Target): void {
  const [tokens, limit] = [estimateTokens(message), contextLimit(target)];
  if (tokens <= limit) return;
  const advice = "Put long text in a file that the agent can search.";
  throw new ProblemError(
    "tooLarge",
    `The message has about ${tokens} tokens, and ${target.model} takes ${limit}. ${advice}`,
  );
}

async function includeFile(file: string, turn: Turn): Promise<Included> {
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
  const files = (await listFiles(path, turn.signal)).filter((file) => !hidden(join(path, file))).sort();
  const more = files.length > MOST_LISTED ? [`and ${files.length - MOST_LISTED} more`] : [];
  return {
    text: [
      `<note>The user points to the folder ${name}, which holds:</note>`,
      ...files.slice(0, MOST_LISTED),
      ...more,
    ].join("\n"),
  };
}

async function includeAttachment(attachment: Attachment, turn: Turn): Promise<Included> {
  const { id, name, mediaType } = attachment;
  if (isImage(mediaType)) return { text: `<note>The user attached ${name}.</note>`, images: [attachment] };
  return contents(attachmentPath(id), `The user attached ${name}, stored as ${attachmentPath(id)}`, turn);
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
