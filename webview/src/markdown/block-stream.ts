import { Lexer, type MarkedToken, Tokenizer, type Tokens, type TokensList } from "marked";
import remend from "remend";

/** Tags are only text to us, so an open `<a>` or `<pre>` must not change how the blocks after it are read. */
class InertTagTokenizer extends Tokenizer {
  override tag(source: string): Tokens.Tag | undefined {
    const raw = this.rules.inline.tag.exec(source)?.[0];
    return raw ? { type: "html", raw, text: raw, block: false, inLink: false, inRawBlock: false } : undefined;
  }
}

function lex(source: string): TokensList {
  return Lexer.lex(source, { gfm: true, breaks: true, tokenizer: new InertTagTokenizer() });
}

const isBlock = (token: { type: string }): boolean => token.type !== "space";

/** Parses a growing text. Finished blocks are kept, as the same objects, and only the tail is parsed again. */
export class BlockStream {
  private frozen: MarkedToken[] = [];
  private frozenSource = "";

  /** With `mend`, emphasis, code and links that are still open in the last paragraph are closed for display. */
  parse(text: string, mend = false): MarkedToken[] {
    const source = text.replace(/\r\n?/g, "\n");
    if (!source.startsWith(this.frozenSource)) this.thaw();
    let tail = lex(source.slice(this.frozenSource.length));
    // A link definition changes blocks anywhere in the text, so with one around nothing is ever finished.
    const hasDefinitions = Object.keys(tail.links).length > 0;
    if (hasDefinitions && this.frozenSource) {
      this.thaw();
      tail = lex(source);
    }
    const tokens = tail as MarkedToken[];
    const blocks = [...this.frozen, ...tokens.filter(isBlock)];
    if (hasDefinitions) return blocks;
    this.freeze(tokens, source);
    return mend ? mendLast(blocks) : blocks;
  }

  private thaw(): void {
    this.frozen = [];
    this.frozenSource = "";
  }

  /** A block is finished once a blank line and a whole line of another block follow it. */
  private freeze(tokens: MarkedToken[], source: string): void {
    const lastLineStart = source.lastIndexOf("\n") + 1;
    let offset = this.frozenSource.length;
    let unfrozen = 0;
    for (const [index, token] of tokens.entries()) {
      if (offset >= lastLineStart || !source.startsWith(token.raw, offset)) return;
      if (index > 0 && isBlock(token) && source.endsWith("\n\n", offset)) {
        this.frozen.push(...tokens.slice(unfrozen, index).filter(isBlock));
        this.frozenSource = source.slice(0, offset);
        unfrozen = index;
      }
      offset += token.raw.length;
    }
  }
}

/** Mending parses a block a second time, which a very long one does not repay. */
const LONGEST_MENDED = 4000;

function mendLast(blocks: MarkedToken[]): MarkedToken[] {
  const last = blocks.at(-1);
  if (!last || last.type === "code" || last.type === "html" || last.raw.length > LONGEST_MENDED) return blocks;
  const mended = remend(last.raw, { linkMode: "text-only", katex: false, htmlTags: false, images: false });
  return mended === last.raw ? blocks : [...blocks.slice(0, -1), ...(lex(mended) as MarkedToken[]).filter(isBlock)];
}

/** The parser's expressions compile on first use, which is better paid while idle than when a session opens. */
export function warmUpParser(): void {
  lex("## A\n\nB **c** `d` [e](f)\n\n- g\n- h\n\n```i\nj\n```\n");
}
