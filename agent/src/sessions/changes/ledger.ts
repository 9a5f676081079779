import { setImmediate as breathe } from "node:timers/promises";
import type { Change } from "../../transcripts/changes.ts";
import { Entry, type EntryOf } from "../../transcripts/entries.ts";
import { linesBackward } from "../../transcripts/lines.ts";
import { parseLine, typeOfLine } from "../../transcripts/read.ts";
import type { Transcript } from "../../transcripts/transcript.ts";

export interface Step extends Change {
  entryId: string;
  /** Where its entry starts in the transcript. */
  offset: number;
  turn?: EntryOf<"user">;
  huge?: boolean;
}

export interface Ledger {
  /** The session's changes that have not been undone, oldest first. */
  steps: Step[];
  /** The keys of reviewed hunks. */
  reviewed: Set<string>;
  /** The files in which the user has undone something, each with where the newest such entry starts. */
  undone: Map<string, number>;
}

/** The steps that pass a test, with the undone hunks that belong to them. */
export function select(steps: Step[], wanted: (step: Step) => boolean, how: "some" | "every" = "some"): Step[] {
  const keys = new Set(
    steps.filter((step) => !step.amends && wanted(step)).map(({ entryId, path }) => `${entryId} ${path}`),
  );
  return steps.filter(({ entryId, path, amends = [entryId] }) => amends[how]((id) => keys.has(`${id} ${path}`)));
}

/** Reads rewound turns too: taking back a conversation leaves its files as they are. */
export async function readLedger({ path, size }: Transcript): Promise<Ledger> {
  const ledger: Ledger = { steps: [], reviewed: new Set(), undone: new Map() };
  const cancelled = new Set<string>();
  let [lines, withTurn] = [0, 0];
  for (const { start, text } of linesBackward(path, size)) {
    if (++lines % 5000 === 0) await breathe();
    const type = typeOfLine(text);
    const wanted = type === "changes" || type === "review" || (type === "user" && withTurn < ledger.steps.length);
    const entry = wanted ? parseLine(Entry, text) : undefined;
    if (entry?.type === "review") for (const key of entry.hunks) ledger.reviewed.add(key);
    if (entry?.type === "user")
      for (; withTurn < ledger.steps.length; withTurn++) Object.assign(ledger.steps[withTurn] ?? {}, { turn: entry });
    if (entry?.type !== "changes") continue;
    const huge = (entry.huge ?? []).map((file) => ({ path: file, before: null, after: null, huge: true }));
    for (const change of [...entry.files, ...huge] as (Change & { huge?: boolean })[]) {
      if (cancelled.has(`${entry.id} ${change.path}`)) continue;
      if ((change.cancels || change.amends) && !ledger.undone.has(change.path)) ledger.undone.set(change.path, start);
      if (change.cancels) for (const id of change.cancels) cancelled.add(`${id} ${change.path}`);
      else ledger.steps.push({ ...change, entryId: entry.id, offset: start });
    }
  }
  ledger.steps = select(ledger.steps.reverse(), () => true);
  return ledger;
}
