import { stripVTControlCharacters } from "node:util";

/** The end of what a program has printed, which often says why it failed. */
export class LastWords {
  private kept = "";

  constructor(private readonly length: number) {}

  /** Keeps more than is quoted, since colours take room and a cut could halve a key before it is masked. */
  add(text: string): void {
    this.kept = (this.kept + text).slice(-8 * this.length);
  }

  quote(mask: (text: string) => string): string {
    return mask(stripVTControlCharacters(this.kept)).trim().slice(-this.length);
  }
}
