import { existsSync, readFileSync } from "node:fs";
import { ProblemError } from "@wavedeck/protocol";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { readText, writePrivate } from "../system/files.ts";
import { withLock } from "../system/lock.ts";

const BOM = "\uFEFF";

export type JsonObject = Record<string, unknown>;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Reads JSON as people write it, with comments and trailing commas. A missing or empty file is an empty object. */
export function readJsonc(path: string): JsonObject {
  return parseJsonc(path, readText(path) ?? "");
}

function parseJsonc(path: string, text: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    const advice = text.includes("\0") ? " Save the file as UTF-8." : "";
    throw new ProblemError("settings", `${path}, line ${line}: ${cause}.${advice}`);
  }
  if (!isObject(value)) throw new ProblemError("settings", `${path} must hold one JSON object.`);
  return value;
}

/** Sets top-level keys, or removes those set to undefined, and leaves the rest of the text as it is. */
export function editJsonc(path: string, changesTo: (current: JsonObject) => JsonObject): Promise<void> {
  return withLock("settings", () => {
    const before = readText(path) ?? "";
    const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
    let after = before;
    for (const [key, value] of Object.entries(changesTo(parseJsonc(path, before)))) {
      after = applyEdits(after, modify(after, [key], value, { formattingOptions }));
    }
    if (after === before) return;
    const mark = existsSync(path) && readFileSync(path, "utf8").startsWith(BOM) ? BOM : "";
    writePrivate(path, before ? mark + after : `${after}\n`);
  });
}
