/** What the interface adds around a conversation's own words, and a command's line while its body repeats it. */
const ADDED = [
  ".button, .code-block-header, .diff-number, .diff-sign, .diff-note, .chips, .problem, .divider, .hidden-character",
  ".disclosure > :not(code), .call:has(.output-command) .disclosure",
].join();
const BLOCK = "p, li, h2, th, td, pre, div, button";
/** A pattern such as `.` would otherwise make a range for each character of a long output. */
const MOST_PER_ROW = 2000;

/** The matches in a row as it is drawn, where one may run across bold text or coloured code. */
export function rangesIn(row: Element, pattern: RegExp): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  let block: Element | null | undefined;
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest(ADDED)) continue;
    const previous = block;
    block = node.parentElement?.closest(BLOCK);
    if (previous && previous !== block) text += "\n";
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }

  let at = 0;
  const point = (offset: number): [Node, number] => {
    while ((pieces[at + 1]?.start ?? Number.POSITIVE_INFINITY) <= offset) at++;
    const { node, start } = pieces[at] as (typeof pieces)[number];
    return [node, Math.min(offset - start, node.nodeValue?.length ?? 0)];
  };
  const ranges: Range[] = [];
  for (const { 0: match, index } of text.matchAll(pattern)) {
    if (!match) continue;
    const range = new Range();
    range.setStart(...point(index));
    range.setEnd(...point(index + match.length));
    if (ranges.push(range) === MOST_PER_ROW) break;
  }
  return ranges;
}

/** Markup can hide a match that the agent counted, as in a link's address. */
export function nthOrLast(ranges: Range[], nth: number): Range | undefined {
  return ranges[nth] ?? ranges.at(-1);
}

/** Scrolls each box between a match and the conversation, but only one in which it is out of sight. */
export function bringIntoView(target: Range | Element): void {
  const inner = target instanceof Range ? target.startContainer.parentElement : target;
  for (let box = inner?.closest(".scroller"); box; box = box.parentElement?.closest(".scroller")) {
    const [match, view] = [target.getBoundingClientRect(), box.getBoundingClientRect()];
    if (match.top < view.top || match.bottom > view.bottom) box.scrollTop += match.top - view.top - view.height / 3;
    if (match.left < view.left || match.right > view.right) box.scrollLeft += match.left - view.left - view.width / 3;
  }
}
