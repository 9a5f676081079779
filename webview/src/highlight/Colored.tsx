import { memo, type ReactNode } from "react";
import { Exact } from "../ui/Exact.tsx";
import type { HighlightedLine } from "./useHighlight.ts";

/** One line of code. `exact` also shows its invisible characters. */
export const Colored = memo(function Colored({ text, spans, exact }: HighlightedLine & { exact?: boolean }): ReactNode {
  const show = (part: string): ReactNode => (exact ? <Exact text={part} /> : part);
  // Colouring must never change what the line says, even if the highlighter splits lines differently.
  if (spans?.map(([part]) => part).join("") !== text) return show(text);
  return spans.map(([part, color], index) => (
    <span key={index} style={{ color }}>
      {show(part)}
    </span>
  ));
});
