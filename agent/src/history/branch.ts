export interface Link {
  id: unknown;
  /** Null at the root. */
  parent: unknown;
}

/**
 * The records that lead to the one at `leaf`, oldest first: what is left of a log after its rewinds. Where a parent is
 * lost, as to a damaged line, the record before stands in for it.
 */
export function branchTo<T extends Link>(records: T[], leaf: number): T[] {
  const places = new Map(records.map(({ id }, place) => [id, place]));
  const branch = new Set<T>();
  for (let place = leaf, record = records[place]; record && !branch.has(record); record = records[place]) {
    branch.add(record);
    if (record.parent === null) break;
    place = (record.parent === undefined ? undefined : places.get(record.parent)) ?? place - 1;
  }
  return [...branch].reverse();
}
