import { readFileSync } from "node:fs";
import {
  type HistoryRef,
  type HistorySession,
  type HistorySource,
  ProblemError,
  type SourceReport,
} from "@wavedeck/protocol";
import { writePrivate } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";
import { version } from "../system/version.ts";
import { describe, discover, type Found, toSession, type Verdict } from "./discover.ts";
import { hideKeys } from "./known-keys.ts";
import { Pacer } from "./pace.ts";
import type { Facts, Stored } from "./source.ts";
import { sources } from "./sources/index.ts";

const EXAMPLES = 20;

export interface Entry {
  session: HistorySession;
  stored: Stored;
  facts: Facts;
}

export interface Listing {
  /** Newest first. */
  entries: Entry[];
  reports: SourceReport[];
}

export interface ScanOptions {
  sources?: readonly HistorySource[];
  signal?: AbortSignal;
  /** Gets the sessions found since its last call. */
  onProgress?(sessions: HistorySession[], done: number, total: number): void;
}

/** By file and row. Titles, folders and times: never messages. */
type Verdicts = Map<string, [stamp: string, verdict: Verdict]>;

const placeOf = ({ path, row }: Stored): string => (row === undefined ? path : `${path}\n${row}`);

/** The list of conversations. It reads again only what has changed since any process last looked. */
export class Catalog {
  /** The latest scan while a view follows the disk. It asks about what that scan showed it, so no further look is needed. */
  followed: Entry[] = [];
  private readonly verdicts = new Map<HistorySource, Verdicts>();
  private readonly unsaved = new Set<HistorySource>();

  async scan({ sources: wanted, signal, onProgress }: ScanOptions = {}): Promise<Listing> {
    const { found, searched } = discover(wanted);
    const reports = new Map(
      searched.map(({ source, roots, finder: { hidden, skipped } }): [HistorySource, SourceReport] => [
        source,
        { source, roots, listed: 0, partial: 0, hidden, skipped: skipped.length, examples: skipped.slice(0, EXAMPLES) },
      ]),
    );
    const ids = new Map(searched.map(({ source }) => [source, new Set<string>()]));
    const entries: Entry[] = [];
    const fresh: HistorySession[] = [];
    const pace = new Pacer(signal);
    let done = 0;
    for (const each of found) {
      if (pace.isDue()) {
        onProgress?.(fresh.splice(0), done, found.length);
        await pace.pause();
      }
      done++;
      const facts = this.verdictOn(each);
      const report = reports.get(each.source) as SourceReport;
      if (facts === "subagent") report.hidden++;
      else if (typeof facts === "string") {
        if (report.skipped++ < EXAMPLES) report.examples.push({ path: each.stored.path, reason: facts });
      } else if (ids.get(each.source)?.has(facts.id)) report.hidden++;
      else {
        const session = toSession(each, facts);
        ids.get(each.source)?.add(facts.id);
        entries.push({ session, stored: each.stored, facts });
        fresh.push(session);
        report.listed++;
        if (facts.partial) report.partial++;
      }
    }
    this.forgetAllBut(found, [...reports.keys()]);
    entries.sort((a, b) => b.session.updatedAt - a.session.updatedAt);
    return { entries: withFolders(entries), reports: [...reports.values()] };
  }

  async find(ref: HistoryRef): Promise<Entry> {
    const isIt = ({ session }: Entry): boolean => session.id === ref.id && session.source === ref.source;
    const among = async (wanted?: HistorySource[]): Promise<Entry | undefined> =>
      (await this.scan({ sources: wanted })).entries.find(isIt);
    const own = this.followed.find(isIt) ?? (await among([ref.source]));
    // Only other programs' conversations can tell the folder of some.
    const entry = own?.facts.folderKey && !own.session.cwd ? await among() : own;
    if (!entry) throw new ProblemError("notFound", "This conversation is no longer on disk.");
    return entry;
  }

  verdictOn({ source, stored }: Found): Verdict {
    const verdicts = this.verdictsOf(source);
    const known = verdicts.get(placeOf(stored));
    if (known?.[0] === stored.stamp) return known[1];
    const verdict = describe(stored);
    // These two can pass while the file stays as it is.
    if (verdict !== "locked" && verdict !== "unreadable") {
      verdicts.set(placeOf(stored), [stored.stamp, verdict]);
      this.unsaved.add(source);
    }
    return verdict;
  }

  save(): void {
    try {
      for (const source of this.unsaved) {
        // A stamp can hold a title as the other program wrote it.
        writePrivate(cachePath(source), hideKeys(JSON.stringify({ version, verdicts: [...this.verdictsOf(source)] })));
      }
    } catch {
      // On a full or read-only disk, the next start is only slower.
    }
    this.unsaved.clear();
  }

  private verdictsOf(source: HistorySource): Verdicts {
    const verdicts = this.verdicts.get(source) ?? loadVerdicts(source);
    this.verdicts.set(source, verdicts);
    return verdicts;
  }

  /** The title of a deleted conversation must not outlive it here. */
  private forgetAllBut(found: Found[], scanned: HistorySource[]): void {
    const present = new Set(found.map(({ stored }) => placeOf(stored)));
    for (const source of scanned) {
      const verdicts = this.verdictsOf(source);
      for (const place of verdicts.keys()) if (!present.has(place) && verdicts.delete(place)) this.unsaved.add(source);
    }
  }
}

const cachePath = (source: HistorySource): string => deckPath("history", `${source}.json`);

/** We wrote it, all at once, so a matching version vouches for the rest. Checking each entry would cost more than it saves. */
function loadVerdicts(source: HistorySource): Verdicts {
  try {
    const saved = JSON.parse(readFileSync(cachePath(source), "utf8"));
    return new Map(saved.version === version ? saved.verdicts : []);
  } catch {
    return new Map();
  }
}

function withFolders(entries: Entry[]): Entry[] {
  const lost = entries.filter(({ session, facts }) => !session.cwd && facts.folderKey);
  const known = lost.length > 0 ? [...new Set(entries.flatMap(({ session }) => session.cwd ?? []))] : [];
  for (const source of new Set(lost.map(({ session }) => session.source))) {
    const byKey = new Map(known.map((cwd) => [sources[source].folderKey?.(cwd), cwd]));
    for (const { session, facts } of lost)
      if (session.source === source) session.cwd = byKey.get(facts.folderKey) ?? null;
  }
  return entries;
}
