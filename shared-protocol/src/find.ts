export interface FindQuery {
  text: string;
  matchCase?: boolean;
  wholeWord?: boolean;
  regex?: boolean;
}

/** One pattern for the agent, which finds, and the view, which highlights. Throws if a regex is not valid. */
export function findPattern({ text, matchCase, wholeWord, regex }: FindQuery): RegExp {
  const source = regex ? new RegExp(text, "u").source : text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const bounded = wholeWord ? `(?<![\\p{L}\\p{N}_])(?:${source})(?![\\p{L}\\p{N}_])` : source;
  return new RegExp(bounded, matchCase ? "gmu" : "gimu");
}
