import { MASK, type Secrets } from "../../system/secrets.ts";
import type { PreparedCall, ToolContext } from "../tool.ts";
import type { Workbench } from "../workbench.ts";
import { clipDiff, diffOf } from "./diff.ts";
import { createFile, readStart, replaceFile, requireSameTarget, requireWritable } from "./disk.ts";
import { withoutBom } from "./encoding.ts";
import { type Replacement, replace, replaceWhole } from "./replace.ts";
import { encodeLike, openForChange, type TextFile } from "./text-file.ts";

function requireRead({ path, target, bytes }: TextFile, workbench: Workbench): void {
  const knowledge = bytes && workbench.knowledgeOf(target, bytes);
  if (knowledge === "unread") throw new Error(`${path} exists, and you have not read it. Read it first.`);
  if (knowledge === "stale") throw new Error(`${path} has changed since you read it. Read it again first.`);
}

function requireKeysKept(file: TextFile, text: string, secrets: Secrets): void {
  if (text.split(MASK).length > file.text.split(MASK).length && secrets.mask(file.text) !== file.text) {
    throw new Error(
      `${file.path} holds a key that you see as ${MASK}, and writing those words would destroy it. ` +
        "Use Edit on the text around it.",
    );
  }
}

/** Nothing here waits, so no other session of this process can come between the check and the write. */
function commit({ path, target, bytes: before }: TextFile, after: Buffer, workbench: Workbench): void {
  requireSameTarget(path, target);
  const present = readStart(target);
  if (before ? !present?.equals(before) : present) {
    throw new Error(`${path} changed while this call was waiting, so nothing was written. Read it and try again.`);
  }
  requireWritable(target);
  if (!before) createFile(target, after);
  else if (!before.equals(after)) replaceFile(target, before, after, workbench.outputFolder);
}

function prepareChange(file: TextFile, text: string, summary: string, context: ToolContext): PreparedCall {
  const { secrets, workbench } = context;
  requireKeysKept(file, text, secrets);
  const bytes = encodeLike(file, text);
  const diff = diffOf(file, text, secrets);
  return {
    diff,
    run: async () => {
      commit(file, bytes, workbench);
      // The model knows the result only if it knew what it was changing.
      const knowledge = file.bytes?.length ? workbench.knowledgeOf(file.target, file.bytes) : "current";
      if (knowledge === "current") workbench.markSeen(file.target, bytes);
      const note = knowledge === "stale" ? " It also has changes that you have not read; they are kept." : "";
      return { text: summary + note, detail: { diff: clipDiff(diff) } };
    },
  };
}

export async function prepareWrite(path: string, content: string, context: ToolContext): Promise<PreparedCall> {
  const file = await openForChange(path);
  requireRead(file, context.workbench);
  const summary = `${file.bytes ? "Replaced" : "Created"} ${path}.`;
  return prepareChange(file, replaceWhole(file.text, file.hasBom ? withoutBom(content) : content), summary, context);
}

export async function prepareEdit(path: string, replacement: Replacement, context: ToolContext): Promise<PreparedCall> {
  const mayRead = await context.mayRead(path);
  const file = await openForChange(path);
  // Hits and misses tell what a file holds.
  if (!mayRead) requireRead(file, context.workbench);
  if (!replacement.from) {
    if (file.text) throw new Error(`old_string is empty, but ${path} is not. Name the text to replace.`);
    return prepareChange(file, replacement.to, `Wrote ${path}.`, context);
  }
  if (!file.bytes) throw new Error(`${path} does not exist. Write creates files.`);
  const { text, count, reindented } = replace(file.text, replacement, context.secrets);
  if (text === file.text) throw new Error("This edit would change nothing: new_string amounts to what is there.");
  const places = count > 1 ? ` in ${count} places` : "";
  const note = reindented ? " Your indentation or trailing blanks differed; the file's were kept." : "";
  return prepareChange(file, text, `Edited ${path}${places}.${note}`, context);
}
