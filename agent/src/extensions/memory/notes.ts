import { hash } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type MemoryNote, ProblemError, toProblem } from "@wavedeck/protocol";
import { attempt } from "../../system/attempt.ts";
import { readText, storageError, writePrivate } from "../../system/files.ts";
import { MarkdownFile } from "../markdown/front-matter.ts";
import { INDEX } from "./folder.ts";

const MOST_BYTES = 256 * 1024;
const MOST_NOTES = 1000;
const INDEX_LINES = 200;
const LONGEST_LINE = 300;

/** A Markdown file right in the folder, on any system. */
export const isNoteName = (file: string): boolean => /^[^./\\:\0][^/\\:\0]*\.md$/i.test(file);

export const isIndex = (file: string): boolean => file.toLowerCase() === INDEX.toLowerCase();

const versionOf = (text: string): string => hash("sha256", text, "base64url");

function textAt(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new ProblemError("invalid", `${path} is not a file.`);
  if (stats && stats.size > MOST_BYTES)
    throw new ProblemError("tooLarge", `${path} has ${stats.size} bytes; a note is limited to ${MOST_BYTES}.`);
  return readText(path)?.replace(/\r\n?/g, "\n");
}

/** What a session is told of the index. */
export function indexLines(folder: string): string[] {
  const lines = attempt(() => textAt(join(folder, INDEX)))?.split("\n", INDEX_LINES) ?? [];
  return lines.flatMap((line) => line.trim().slice(0, LONGEST_LINE).toWellFormed() || []);
}

/** A note that cannot be read comes with the cause. */
export function readNote(folder: string, file: string): MemoryNote {
  const note: MemoryNote = { file, title: file.slice(0, -".md".length), text: "", version: "" };
  try {
    const text = textAt(join(folder, file)) ?? "";
    Object.assign(note, { text, version: versionOf(text), updatedAt: statSync(join(folder, file)).mtimeMs });
    const parsed = new MarkdownFile(text, "wave");
    const field = (key: string): string | undefined => parsed.text(key)?.replace(/\s+/g, " ").slice(0, LONGEST_LINE);
    return { ...note, title: field("name") ?? note.title, description: field("description"), type: field("type") };
  } catch (error) {
    return { ...note, problem: toProblem(error).message };
  }
}

/** The newest first, and the index last. */
export function listNotes(folder: string): MemoryNote[] {
  const files = existsSync(folder) ? readdirSync(folder).filter(isNoteName) : [];
  if (files.length > MOST_NOTES)
    throw new ProblemError("tooLarge", `${folder} has ${files.length} notes; at most ${MOST_NOTES} can be listed.`);
  const rank = ({ file, updatedAt = 0 }: MemoryNote): number => (isIndex(file) ? -1 : updatedAt);
  return files.map((file) => readNote(folder, file)).sort((a, b) => rank(b) - rank(a));
}

/** `version` is that of the text which the user began with, or empty for a note that is not there. */
export function saveNote(folder: string, file: string, text: string, version: string): void {
  const path = pathOf(folder, file);
  if (Buffer.byteLength(text) > MOST_BYTES)
    throw new ProblemError("tooLarge", `A note is limited to ${MOST_BYTES} bytes.`);
  const present = textAt(path);
  if (present !== undefined && versionOf(present) !== version)
    throw new ProblemError("invalid", `${file} has changed since it was opened. Copy your text, and open it again.`);
  writePrivate(path, text);
  if (!isIndex(file)) indexNote(folder, file);
}

export function deleteNote(folder: string, file: string): void {
  const path = pathOf(folder, file);
  try {
    rmSync(path, { force: true });
  } catch (error) {
    throw storageError("write", path, error);
  }
  if (!isIndex(file)) indexNote(folder, file);
}

function pathOf(folder: string, file: string): string {
  if (!isNoteName(file)) throw new ProblemError("invalid", `"${file}" is not the name of a note.`);
  return join(folder, file);
}

/** Makes the index agree with one note, and leaves its other lines alone. A new line goes first, where it is read. */
export function indexNote(folder: string, file: string): void {
  const path = join(folder, INDEX);
  const lines = textAt(path)?.trimEnd().split("\n") ?? [];
  const linksHere = (line: string): boolean => line.includes(`](${file})`) || line.includes(`](./${file})`);
  const place = [lines.findIndex(linksHere), lines.findIndex((line) => /^\s*[-*] /.test(line))].find((at) => at >= 0);
  const kept = lines.filter((line) => !linksHere(line));
  if (existsSync(join(folder, file))) {
    const { title, description } = readNote(folder, file);
    kept.splice(place ?? kept.length, 0, `- [${title}](${file})${description ? ` — ${description}` : ""}`);
  }
  const text = kept.join("\n").trim();
  if (text) writePrivate(path, `${text}\n`);
  else rmSync(path, { force: true });
}
