import detectIndent from "detect-indent";

const TAB_WIDTH = 4;

const indentationOf = (line: string): string => line.slice(0, line.search(/[^ \t]|$/));

const widthOf = (line: string): number => indentationOf(line).replaceAll("\t", " ".repeat(TAB_WIDTH)).length;

/** The smallest step between the lines' depths. A step of one column aligns a comment and is no level. */
function levelWidth(lines: string[]): number {
  const widths = [...new Set([0, ...lines.filter((line) => line.trim()).map(widthOf)])].sort((a, b) => a - b);
  const steps = widths.slice(1).map((width, index) => width - (widths[index] ?? 0));
  return steps.filter((step) => step > 1).sort((a, b) => a - b)[0] ?? TAB_WIDTH;
}

/** Rewrites the model's indentation as the file's, going by the lines that the two have in common. */
export class Reindenter {
  private readonly sought: string[];
  private readonly modelLevel: number;
  private readonly fileLevel: number;
  private readonly fileUsesTabs: boolean;

  constructor(text: string, sought: string[], wanted: string[]) {
    const { type, amount } = detectIndent(text);
    this.sought = sought;
    this.modelLevel = levelWidth([...sought, ...wanted]);
    this.fileUsesTabs = type === "tab";
    this.fileLevel = type === "space" ? amount : TAB_WIDTH;
  }

  /** `found` are the file's lines for the sought ones, and `line` goes near the one at `place`. */
  apply(line: string, place: number, found: string[], isFirst: boolean): string {
    if (!line) return line;
    const guide = this.guides(found, isFirst)
      .map((pair) => ({ ...pair, deeper: widthOf(line) - widthOf(pair.model) }))
      .sort((a, b) => Math.abs(a.deeper) - Math.abs(b.deeper) || Math.abs(a.at - place) - Math.abs(b.at - place))[0];
    if (!guide) return line;
    const content = line.slice(indentationOf(line).length);
    if (guide.deeper === 0) return guide.file + content;
    const shift = Math.trunc(guide.deeper / this.modelLevel) * this.fileLevel + (guide.deeper % this.modelLevel);
    const spaces = " ".repeat(Math.max(0, widthOf(guide.file) + shift));
    const usesTabs = guide.file ? guide.file.includes("\t") : this.fileUsesTabs;
    return (usesTabs ? spaces.replaceAll(" ".repeat(TAB_WIDTH), "\t") : spaces) + content;
  }

  private guides(found: string[], forFirstLine: boolean): { at: number; model: string; file: string }[] {
    const pairs = this.sought
      .map((line, at) => ({ at, model: indentationOf(line), file: indentationOf(found[at] ?? "") }))
      .filter(({ at }) => this.sought[at]?.trim());
    // A search often starts at a line's first word, which then says nothing about the depth of other lines.
    const startsAtWord = ({ at, model, file }: (typeof pairs)[number]): boolean =>
      at === 0 && !model && pairs.some((other) => other.model && other.file === file);
    return forFirstLine ? pairs : pairs.filter((pair) => !startsAtWord(pair));
  }
}
