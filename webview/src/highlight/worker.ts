import { createHighlighterCoreSync, type GrammarState, type ThemeRegistration } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import { grammars } from "./grammars.ts";
import type { Grammar } from "./languages.ts";

export type Span = [text: string, color: string | undefined];

export interface HighlightRequest {
  grammar: Grammar;
  lines: string[];
  /** The caller already has the lines before this one. */
  from: number;
}

const PLAIN = "var(--text)";

const scopesByColor = {
  keyword: ["keyword", "storage", "constant.language", "variable.language", "entity.name.tag", "markup.heading"],
  string: ["string", "markup.inserted", "markup.inline.raw"],
  number: ["constant.numeric", "constant.character"],
  comment: ["comment", "meta.diff"],
  function: ["entity.name.function", "support.function", "entity.name.command"],
  constant: ["variable.other.property", "variable.other.enummember", "support.type.property-name", "markup.deleted"],
  annotation: ["storage.type.annotation", "entity.name.function.decorator", "entity.other.attribute-name"],
};

/** Colours are variables, so that a change of theme needs no second pass. */
const theme: ThemeRegistration = {
  name: "ide",
  fg: PLAIN,
  bg: "var(--background)",
  settings: [
    { settings: { foreground: PLAIN } },
    ...Object.entries(scopesByColor).map(([color, scope]) => ({
      scope,
      settings: { foreground: `var(--code-${color})` },
    })),
    {
      scope: ["keyword.operator", "meta.template.expression", "string.unquoted.argument", "storage.type.java"],
      settings: { foreground: PLAIN },
    },
  ],
};

const highlighter = createHighlighterCoreSync({
  themes: [theme],
  langs: [],
  engine: createJavaScriptRegexEngine({ forgiving: true }),
});

/** Where the last request ended, so that a streaming block goes on from there instead of starting over. */
let previous: { grammar: Grammar; code: string; state: GrammarState | undefined } | undefined;

async function highlight({ grammar, lines, from }: HighlightRequest): Promise<Span[][]> {
  if (!highlighter.getLoadedLanguages().includes(grammar)) await highlighter.loadLanguage(grammars[grammar]);
  const resumes = from > 0 && previous?.grammar === grammar && previous.code === lines.slice(0, from).join("\n");
  const tokens = highlighter.codeToTokensBase(lines.slice(resumes ? from : 0).join("\n"), {
    lang: grammar,
    theme: "ide",
    grammarState: resumes ? previous?.state : undefined,
    tokenizeMaxLineLength: 1000,
    // The first line also pays for compiling the grammar, which shiki's default limit cuts short.
    tokenizeTimeLimit: 5000,
  });
  previous = { grammar, code: lines.join("\n"), state: highlighter.getLastGrammarState(tokens) };
  return tokens
    .slice(resumes ? 0 : from)
    .map((line) => line.map(({ content, color }): Span => [content, color === PLAIN ? undefined : color]));
}

let queue = Promise.resolve();

addEventListener("message", ({ data }: MessageEvent<HighlightRequest>) => {
  // Code without colour is still readable, so a grammar that fails to load is not worth a complaint.
  queue = queue.then(async () => postMessage(await highlight(data).catch(() => [])));
});
