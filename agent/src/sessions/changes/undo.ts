import { type Leftovers, type Params, ProblemError, toProblem } from "@wavedeck/protocol";
import { type Content, sameContent, writeContent } from "../../git/content.ts";
import type { Change } from "../../transcripts/changes.ts";
import { type Entry, stampNow } from "../../transcripts/entries.ts";
import type { Session } from "../session.ts";
import { hunksOf, withoutHunk } from "./hunks.ts";
import { type Ledger, readLedger, type Step } from "./ledger.ts";
import { contentAt, type Reversal, reversalsOf } from "./reversal.ts";
import { describeChanges, ofTurn, reversalAt } from "./review.ts";
import { fingerprint, store } from "./versions.ts";

type Chosen = Params<"changes/undo">["despiteDoubt"];

const NO_FILE = fingerprint(undefined, undefined);

/** Takes changes back file by file, and keeps what it replaces, so that it can itself be taken back. */
export class Undoing {
  readonly leftovers: Leftovers = [];
  private readonly done: Change[] = [];

  private constructor(private readonly session: Session) {}

  static run<T>(session: Session, work: (undoing: Undoing) => Promise<T>): Promise<T> {
    return session.betweenTurns(() => work(new Undoing(session)));
  }

  /** `despiteDoubt`: the files to undo even so, or true for all. */
  async takeBack(steps: Step[], despiteDoubt: Chosen | true = []): Promise<void> {
    const isChosen = ({ path, version }: Reversal): boolean =>
      despiteDoubt === true || despiteDoubt.some((file) => file.path === path && file.version === version);
    // A moved file goes last, and stays if it could not be put back where it came from: it is the only copy.
    const sources = new Map(
      steps.flatMap(({ before, entryId, path }) => (before ? [[`${entryId} ${before.id}`, path]] : [])),
    );
    const sourceOf = ({ after, entryId }: Step): string | undefined => sources.get(`${entryId} ${after?.id}`);
    const moved = new Set(steps.filter((step) => (sourceOf(step) ?? step.path) !== step.path).map(({ path }) => path));
    for (const last of [false, true]) {
      for await (const reversal of reversalsOf(steps.filter(({ path }) => moved.has(path) === last))) {
        const { path, huge, now, without } = reversal;
        const stranded =
          last && reversal.steps.some((step) => this.leftovers.some((left) => left.path === sourceOf(step)));
        const doubt = reversal.doubt ?? (stranded ? "conflict" : undefined);
        if (huge) this.leftovers.push({ path, reason: "huge" });
        else if (doubt && !isChosen(reversal) && !sameContent(now, without))
          this.leftovers.push({ path, reason: doubt });
        else this.write(reversal, without, "cancels");
      }
    }
  }

  write({ path, now, steps }: Reversal, wanted: Content | null, effect: "cancels" | "amends"): void {
    try {
      const ids = steps.filter(({ amends }) => effect === "cancels" || !amends).map(({ entryId }) => entryId);
      const change = { path, before: store(now), after: store(wanted), [effect]: ids };
      // No await from this check to the write, so nothing of this process comes between them.
      if (!sameContent(contentAt(path), now)) throw new Error("It changed just now.");
      if (!sameContent(now, wanted)) replace(path, now, wanted);
      this.done.push(change);
    } catch (error) {
      this.leftovers.push({ path, reason: "failed", message: toProblem(error).message });
    }
  }

  get paths(): string[] {
    return this.done.map(({ path }) => path);
  }

  /** Records what was done, after the given entries. Returns the id of the record, if there was anything. */
  async record(...entries: Entry[]): Promise<string | undefined> {
    const { transcript, workbench } = this.session;
    const stamp = stampNow();
    if (this.done.length > 0) entries.push({ type: "changes", ...stamp, files: this.done });
    if (entries.length > 0) await transcript.append(...entries);
    workbench.forgetFiles();
    return this.done.length > 0 ? stamp.id : undefined;
  }
}

/** Tells the model, whose conversation still shows the changes as it made them. */
export function noteOn(verb: "undid" | "restored", paths: string[]): Entry[] {
  const names = paths.slice(0, 30).join(", ") + (paths.length > 30 ? " and more" : "");
  const text = `The user ${verb} changes of yours in ${names}. Read before you edit there.`;
  return paths.length > 0 ? [{ type: "note", ...stampNow(), text }] : [];
}

function replace(path: string, now: Content | null, wanted: Content | null): void {
  try {
    writeContent(path, now, wanted);
  } catch (error) {
    // A full disk may have cut the file short.
    const left = contentAt(path);
    if (left !== undefined && !sameContent(left, now)) writeContent(path, left, now);
    throw error;
  }
}

/** A renamed file is one row to the user, and two paths to us. */
export async function withEarlierPaths(
  steps: Step[],
  ledger: Ledger,
  paths: string[],
  chosen: Chosen = [],
): Promise<{ paths: Set<string>; chosen: Chosen }> {
  const moves = steps.some(({ after }) => !after) ? await describeChanges(steps, ledger) : [];
  const renamed = moves.filter(({ from, path }) => from && paths.includes(path));
  const accepted = renamed.filter(({ path, version }) =>
    chosen.some((file) => file.path === path && file.version === version),
  );
  return {
    paths: new Set([...paths, ...renamed.map(({ from = "" }) => from)]),
    chosen: [...chosen, ...accepted.map(({ from = "" }) => ({ path: from, version: NO_FILE }))],
  };
}

export function undo(
  session: Session,
  { turnId, paths, hunk, despiteDoubt }: Params<"changes/undo">,
): Promise<Leftovers> {
  return Undoing.run(session, async (undoing) => {
    const ledger = await readLedger(session.transcript);
    const steps = ofTurn(ledger.steps, turnId);
    const reversal = hunk === undefined ? undefined : await reversalAt(steps, paths[0] ?? "");
    const hunks = reversal ? hunksOf(reversal) : [];
    const found = hunks.find(({ key }) => key === hunk);
    if (reversal && !found) throw new ProblemError("notFound", "This part of the file has changed. Look at it again.");
    if (reversal?.now && found && hunks.length > 1) {
      const chosen = despiteDoubt?.some(({ path, version }) => path === reversal.path && version === reversal.version);
      if (reversal.doubt && !chosen) undoing.leftovers.push({ path: reversal.path, reason: reversal.doubt });
      else undoing.write(reversal, withoutHunk(reversal.now, found), "amends");
    } else {
      const whole = await withEarlierPaths(steps, ledger, paths, despiteDoubt);
      await undoing.takeBack(
        steps.filter(({ path }) => whole.paths.has(path)),
        whole.chosen,
      );
    }
    const changes = await undoing.record(...noteOn("undid", undoing.paths));
    if (changes) await session.transcript.saveState(({ redo = [] }) => ({ redo: [...redo, { changes }] }));
    return undoing.leftovers;
  });
}
