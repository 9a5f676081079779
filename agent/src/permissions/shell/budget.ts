export class TooComplex extends Error {}

/** In characters of expanded text; other work is priced in the same unit. */
const TOTAL = 2_000_000;
export const COST = { node: 20, folderEntry: 40, word: 400 } as const;

/** Loops, braces and globs multiply each other, so all work on one command draws on one allowance. */
export class Budget {
  private left = TOTAL;

  spend(amount: number): void {
    this.left -= amount;
    if (this.left < 0) throw new TooComplex();
  }
}
