import { parseDocument } from "yaml";
import * as z from "zod/mini";
import type { Dialect } from "../../settings/interpret.ts";
import { validate } from "../../system/validate.ts";

const FENCED = /^---[ \t]*\n(?<head>(?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const KEY = /^["']?([A-Za-z][\w-]*)["']?[ \t]*:/;
const LONGEST_HEAD = 32 * 1024;
const FLAGS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

/** `allowed-tools`, `allowed_tools` and `allowedTools` are one key. */
const plainKey = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");

/**
 * A Markdown file and its fields. Wave reads them line by line, so many files are not valid YAML as a whole: each
 * field is parsed by itself, and one that YAML refuses is taken as it is written.
 */
export class MarkdownFile {
  readonly body: string;
  /** What follows each key's colon. */
  private readonly written = new Map<string, string>();

  constructor(
    source: string,
    private readonly dialect: Dialect,
  ) {
    const text = source.replace(/\r\n?/g, "\n").trimStart();
    const fenced = FENCED.exec(text.slice(0, LONGEST_HEAD));
    if (!fenced && /^---[ \t]*\n/.test(text)) {
      const within = text.length > LONGEST_HEAD ? ` in its first ${LONGEST_HEAD} characters` : "";
      throw new Error(`The front matter has no closing ---${within}.`);
    }
    this.body = text.slice(fenced?.[0].length).trim();
    const lines = fenced?.groups?.head?.split("\n") ?? [];
    const indent = lines.find((line) => /^\s*[^\s#]/.test(line))?.search(/\S/) ?? 0;
    let key: string | undefined;
    for (const line of lines.map((each) => each.replace(/^\s+/, (space) => space.slice(indent)))) {
      const [start, name] = KEY.exec(line) ?? [];
      if (start && name) {
        key = plainKey(name);
        this.written.set(key, line.slice(start.length));
      } else if (key) this.written.set(key, `${this.written.get(key)}\n${line}`);
      else if (/^\s*[^\s#]/.test(line)) throw new Error(`The front matter's line "${line}" is not "key: value".`);
    }
  }

  text(key: string): string | undefined {
    const written = this.written.get(plainKey(key))?.trim();
    const value = this.value(key);
    if (typeof value !== "string") return written || undefined;
    // To Wave, a # begins no comment.
    const cut = this.dialect === "wave" && key === "description" && written?.startsWith(`${value} #`);
    return (cut ? written?.split("\n")[0] : value.trim()) || undefined;
  }

  /** A YAML list, or one line that `separator` divides outside of brackets. */
  list(key: string, separator = /[\s,]/): string[] | undefined {
    const value = this.value(key);
    if (Array.isArray(value) && value.every((item) => typeof item === "string")) {
      // YAML also divides at a comma inside a rule's parentheses.
      return divide(value.join(", "), separator);
    }
    const text = this.text(key)?.replace(/^\[(.*)\]$/s, "$1");
    return text?.split("\n").flatMap((line) => divide(line.replace(/^\s*(- |#.*)/, ""), separator));
  }

  flag(key: string): boolean | undefined {
    const text = this.text(key)?.toLowerCase();
    if (text === undefined) return undefined;
    if (Object.hasOwn(FLAGS, text)) return FLAGS[text];
    throw new Error(`${key} must be true or false, not "${text}".`);
  }

  number(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    if (Number.isFinite(Number(text))) return Number(text);
    throw new Error(`${key} must be a number, not "${text}".`);
  }

  /** A field with a structure of its own, which has to be valid YAML. */
  mapping(key: string): Record<string, unknown> {
    const written = this.written.get(plainKey(key));
    if (written === undefined) return {};
    const document = parseDocument(`value: ${written}`, { prettyErrors: false });
    const [error] = document.errors;
    if (error) throw new Error(`${key} is not valid YAML: ${error.message}.`);
    const value: unknown = document.toJS().value ?? {};
    return validate(z.record(z.string(), z.unknown()), value, key);
  }

  private value(key: string): unknown {
    const written = this.written.get(plainKey(key));
    if (written === undefined) return undefined;
    try {
      const document = parseDocument(`value: ${written}`, { schema: "failsafe", logLevel: "silent" });
      return document.errors.length > 0 ? undefined : document.toJS({ maxAliasCount: 0 }).value;
    } catch {
      // A glob such as *.ts reads as an alias.
      return undefined;
    }
  }
}

function divide(text: string, separator: RegExp): string[] {
  const items = [""];
  let depth = 0;
  for (const character of text) {
    if ("({".includes(character)) depth++;
    if (")}".includes(character)) depth--;
    if (depth <= 0 && separator.test(character)) items.push("");
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim().replace(/^(["'])(.*)\1$/s, "$2")).filter(Boolean);
}
