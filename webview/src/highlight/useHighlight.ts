import { useEffect, useRef, useState } from "react";
import { RecentCache } from "../ui/recent-cache.ts";
import { askWorker } from "./ask-worker.ts";
import type { Grammar } from "./languages.ts";
import type { Span } from "./worker.ts";

export interface HighlightedLine {
  text: string;
  spans?: Span[];
}

/** Beyond this, the elements for the colours would cost more than the colours are worth. */
const MOST_LINES = 1500;

const finished = new RecentCache<HighlightedLine[]>(200);

/**
 * Returns every line at once, and again with colours when they are ready. Lines that are done keep their identity.
 * While the code is `growing`, its unfinished last line stays plain.
 */
export function useHighlight(code: string, grammar: Grammar | undefined, growing = false): HighlightedLine[] {
  const key = `${grammar}\n${code}`;
  const [result, setResult] = useState(() => ({ grammar, lines: finished.get(key) ?? [] }));
  const asking = useRef(false);

  const texts = code.split("\n");
  const known = result.grammar === grammar ? result.lines : [];
  const firstChanged = texts.findIndex((text, index) => known[index]?.text !== text);
  const done = known.slice(0, firstChanged < 0 ? texts.length : firstChanged);
  const wanted = Math.min(texts.length - (growing ? 1 : 0), MOST_LINES);

  useEffect(() => {
    if (!grammar || !code || asking.current || done.length >= wanted) return;
    asking.current = true;
    const asked = texts.slice(0, wanted);
    void askWorker({ grammar, lines: asked, from: done.length }).then((spans) => {
      const lines = [...done, ...asked.slice(done.length).map((text, index) => ({ text, spans: spans[index] }))];
      if (!growing) finished.set(key, lines);
      asking.current = false;
      setResult({ grammar, lines });
    });
  });

  return texts.map((text, index) => done[index] ?? { text });
}
