import { existsSync, readFileSync } from "node:fs";
import { ProblemError } from "@wavedeck/protocol";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { readText, writePrivate } from "../system/files.ts";
import type { Fields } from "../system/json.ts";
import { withLock } from "../system/lock.ts";

const BOM = "\uFEFF";

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split(/\r\n?|\n/).length;

/** Parses JSON as people write it, with comments and trailing commas. Undefined for a text with no value. */
export function parseJsonc(path: string, text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const advice = text.includes("\0") ? " Save the file as UTF-8." : "";
    throw new ProblemError("settings", `${path}, line ${lineAt(text, error.offset)}: ${cause}.${advice}`);
  }
  if (root && root.type !== "object") throw new ProblemError("settings", `${path} must hold one JSON object.`);
  return root;
}

export function parseObject(path: string, text: string): Fields {
  const root = parseJsonc(path, text);
  return root ? getNodeValue(root) : {};
}

/** A missing or empty file is an empty object. */
export const readJsonc = (path: string): Fields => parseObject(path, readText(path) ?? "");

/** Every change of a settings file reads and writes under this lock, so that two processes keep each other's. */
export const withSettingsLock = <T>(change: () => T): Promise<T> => withLock("settings", change);

/** Replaces the text of a file that people edit, keeping its byte order mark. */
export function writeText(path: string, text: string): void {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const old = bytes.toString();
  if (!Buffer.from(old).equals(bytes)) {
    throw new ProblemError("settings", `${path} is not in UTF-8, and saving would damage it. Convert it first.`);
  }
  writePrivate(path, old.startsWith(BOM) ? BOM + text : text);
}

export const writeJson = (path: string, json: object): void => writePrivate(path, `${JSON.stringify(json, null, 2)}\n`);
