import { estimateTokens } from "../models/tokens.ts";

/** Cuts from the middle, keeping more of the end, until about `tokens` are left. */
export function clip(text: string, tokens: number, mark = "[…]"): string {
  const kept = Math.floor((text.length * tokens) / estimateTokens(text));
  if (!(kept < text.length)) return text;
  const head = Math.floor(kept / 3);
  // A cut may halve a surrogate pair, which some servers reject.
  return `${text.slice(0, head)}\n${mark}\n${text.slice(text.length - (kept - head))}`.toWellFormed();
}
