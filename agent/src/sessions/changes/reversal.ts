import { dirname } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import type { FileChange } from "@wavedeck/protocol";
import { type Content, readContent, sameContent } from "../../git/content.ts";
import { mergeText } from "../../git/merge-text.ts";
import { realPath } from "../../system/real-paths.ts";
import type { Change } from "../../transcripts/changes.ts";
import type { Step } from "./ledger.ts";
import { fingerprint, load, sameVersion } from "./versions.ts";

/** A file as it is, and as it would be without some of the session's changes. */
export interface Reversal {
  path: string;
  steps: Step[];
  now: Content | null;
  without: Content | null;
  doubt?: FileChange["doubt"];
  /** Too large, or no longer a file at this path. */
  huge: boolean;
  version: string;
}

/** One for each file that the steps changed, by path. Contents are read one file at a time. */
export async function* reversalsOf(steps: Step[]): AsyncGenerator<Reversal> {
  const byPath = Map.groupBy(steps, ({ path }) => path);
  for (const path of [...byPath.keys()].sort()) {
    yield await reversalOf(path, byPath.get(path) ?? []);
    await breathe();
  }
}

/** Undefined also where a folder on the way has become a link, and would lead a write elsewhere. */
export const contentAt = (path: string): Content | null | undefined =>
  realPath(dirname(path)) === dirname(path) ? readContent(path) : undefined;

async function reversalOf(path: string, steps: Step[]): Promise<Reversal> {
  const now = contentAt(path);
  if (now === undefined || steps.some(({ huge }) => huge))
    return { path, steps, now: null, without: null, huge: true, version: "" };
  let [without, conflict] = [now, false];
  for (const { before, after } of joined(steps).reverse()) {
    const result = await takeBack(without, load(before), load(after));
    [without, conflict] = [result.content, conflict || result.conflict];
  }
  const doubt = conflict ? "conflict" : steps.some(({ uncertain }) => uncertain) ? "uncertain" : undefined;
  return { path, steps, now, without, doubt, huge: false, version: fingerprint(now?.bytes, now?.kind) };
}

/** Steps with nobody's edit between them count as one, so that a line changed twice needs no merge. */
function joined(steps: Change[]): Pick<Change, "before" | "after">[] {
  const runs: Pick<Change, "before" | "after">[] = [];
  for (const { before, after } of steps) {
    const last = runs.at(-1);
    if (last && sameVersion(last.after, before)) last.after = after;
    else runs.push({ before, after });
  }
  return runs.filter(({ before, after }) => !sameVersion(before, after));
}

async function takeBack(
  now: Content | null,
  before: Content | null,
  after: Content | null,
): Promise<{ content: Content | null; conflict: boolean }> {
  if (sameContent(now, after) || sameContent(now, before)) return { content: before, conflict: false };
  if (!now || !before || !after || [now, before, after].some(({ kind }) => kind === "link"))
    return { content: before, conflict: true };
  const { bytes, conflict } = await mergeText(now.bytes, after.bytes, before.bytes);
  return { content: { bytes, kind: now.kind === after.kind ? before.kind : now.kind }, conflict };
}
