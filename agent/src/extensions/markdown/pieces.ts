const INLINE_SHELL = /^[ \t]*```![ \t]*\n(?<block>[\s\S]*?)\n[ \t]*```|(?<![\w`])!`(?<line>[^`\n]+)`/gm;

/** Words for the model, or a command whose output takes its place. */
export type Piece = { text: string } | { command: string };

export function piecesOf(body: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: whole, index, groups } of body.matchAll(INLINE_SHELL)) {
    pieces.push({ text: body.slice(end, index) }, { command: groups?.block ?? groups?.line ?? "" });
    end = index + whole.length;
  }
  return [...pieces, { text: body.slice(end) }];
}
