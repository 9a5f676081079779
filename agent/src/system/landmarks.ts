export type Match = [oldAt: number, newAt: number];

interface Chain {
  last: Match;
  before?: Chain;
}

function placesOfUnique(lines: string[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const [at, line] of lines.entries()) places.set(line, places.has(line) ? undefined : at);
  return places;
}

/** Of the lines that occur just once on each side, the most that have kept their order. */
export function landmarks(old: string[], now: string[]): Match[] {
  const newPlaces = placesOfUnique(now);
  /** For each length, the chain that ends earliest on the new side. */
  const chains: Chain[] = [];
  for (const [line, oldAt] of placesOfUnique(old)) {
    const newAt = newPlaces.get(line);
    if (oldAt === undefined || newAt === undefined) continue;
    let [low, high] = [0, chains.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((chains[middle] as Chain).last[1] < newAt) low = middle + 1;
      else high = middle;
    }
    chains[low] = { last: [oldAt, newAt], before: chains[low - 1] };
  }
  const found: Match[] = [];
  for (let chain = chains.at(-1); chain; chain = chain.before) found.push(chain.last);
  return found.reverse();
}
