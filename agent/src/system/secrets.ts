export const MASK = "[key hidden]";

/** Shorter values are placeholders such as "ollama", and hiding them would garble ordinary text. */
const SHORTEST_KEY = 8;

export class Secrets {
  private readonly keys: string[];

  constructor(values: Iterable<string | undefined>) {
    const keys = [...new Set(values)].filter((value): value is string => (value?.length ?? 0) >= SHORTEST_KEY);
    // One key may contain another.
    this.keys = keys.sort((a, b) => b.length - a.length);
  }

  mask(text: string): string {
    return this.keys.reduce((masked, key) => masked.replaceAll(key, MASK), text);
  }

  /** Masks text that arrives in pieces, by holding back an end that could be the start of a key. */
  stream(): { push(piece: string): string; flush(): string } {
    let held = "";
    return {
      push: (piece) => {
        const text = held + piece;
        const cut = this.safeCut(text);
        held = text.slice(cut);
        return this.mask(text.slice(0, cut));
      },
      flush: () => {
        const rest = held;
        held = "";
        return this.mask(rest);
      },
    };
  }

  /** The latest position that lies inside no key, whole or begun. */
  private safeCut(text: string): number {
    let cut = text.length;
    for (let start = cut - 1; start >= 0 && start > cut - (this.keys[0]?.length ?? 0); start--) {
      const spansCut = (key: string): boolean =>
        key[0] === text[start] && start + key.length > cut && key.startsWith(text.slice(start, start + key.length));
      if (this.keys.some(spansCut)) cut = start;
    }
    return cut;
  }
}
