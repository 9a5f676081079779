const MOST_ALTERNATIVES = 256;

/** Whether the whole text fits a pattern in which only `*` is special. It never backtracks. */
export function fitsStars(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, from);
    if (found < 0) return false;
    from = found + piece.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}

/** Spells out each `{a,b}`. Gives undefined for ranges, nested braces and too many results. */
export function expandBraces(text: string): string[] | undefined {
  const pieces = text.split(/(\{[^{},]*,[^{}]*\})/);
  const rest = pieces.map((piece, index) => (index % 2 ? "," : piece)).join("");
  const enclosed = rest.includes("{") ? rest.slice(rest.indexOf("{"), rest.lastIndexOf("}") + 1) : "";
  if (/,|\{[-+\w]+\.\./.test(enclosed)) return undefined;
  let results = [""];
  for (const [index, piece] of pieces.entries()) {
    const choices = index % 2 ? piece.slice(1, -1).split(",") : [piece];
    if (results.length * choices.length > MOST_ALTERNATIVES) return undefined;
    results = results.flatMap((start) => choices.map((choice) => start + choice));
  }
  return results;
}
