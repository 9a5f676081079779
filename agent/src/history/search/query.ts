import type { Item, Snippet } from "@wavedeck/protocol";
import stripAnsi from "strip-ansi";
import { hideKeys } from "../known-keys.ts";
import { spoken } from "../rows.ts";

const MOST_SNIPPETS = 3;
const BEFORE = 40;
const AFTER = 100;
const CUT_WORD = /^\S{1,15} (?=\S)/;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** The ways in which a character can stand in a JSON string. Some writers escape all but ASCII, and some escape HTML. */
function inJson(character: string): string {
  const usual = literal(JSON.stringify(character).slice(1, -1));
  if (character === "/") return "\\\\?/";
  if (/[ -~]/.test(character) && !/[<>&']/.test(character)) return usual;
  const upper = character.toUpperCase();
  // Greek has a second small sigma, for the end of a word.
  const cases = new Set(upper === "Σ" ? "Σσς" : [character, character.toLowerCase(), upper]);
  const escaped = [...cases].map((each) =>
    each.replace(/./gs, (unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
  return `(?:${[usual, ...escaped].join("|")})`;
}

/** Text to find, whatever its case, its white space, and the way its accents are composed. */
export class Query {
  /** For ripgrep, over raw JSON. It may match more than `pattern`, never less. */
  readonly rawPattern: string;
  readonly pattern: RegExp;

  constructor(text: string) {
    // Half a surrogate pair, as from a cut paste, can be in no file.
    const whole = Buffer.from(text.trim()).toString();
    const forms = [...new Set([whole, whole.normalize("NFC"), whole.normalize("NFD")])].map((form) =>
      form.split(/\s+/),
    );
    const rawWord = (word: string): string => [...word].map(inJson).join("");
    const rawSpace = "(?:\\s|\\x{feff}|\\\\[nrtf]|\\\\u[0-9a-f]{4})+";
    this.rawPattern = forms.map((words) => words.map(rawWord).join(rawSpace)).join("|");
    this.pattern = new RegExp(forms.map((words) => words.map(literal).join("\\s+")).join("|"), "iu");
  }

  snippets(items: Item[]): Snippet[] {
    const snippets: Snippet[] = [];
    for (const item of items) {
      const text = spoken(item) ?? "";
      const match = this.pattern.test(text) && this.pattern.exec(hideKeys(text));
      if (match && snippets.push(snippetOf(item, match)) === MOST_SNIPPETS) break;
    }
    return snippets;
  }
}

const flat = (text: string): string =>
  stripAnsi(text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\p{Cs}/gu, "");

function snippetOf({ id, type }: Item, { input, index, 0: match }: RegExpExecArray): Snippet {
  const end = index + match.length;
  const before = flat(input.slice(Math.max(0, index - BEFORE), index)).trimStart();
  return {
    itemId: id,
    role: type === "user" ? "user" : "assistant",
    before: index > BEFORE ? `…${before.replace(CUT_WORD, "")}` : before,
    match: flat(match),
    after: flat(input.slice(end, end + AFTER)).trimEnd() + (end + AFTER < input.length ? "…" : ""),
  };
}
