import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Env } from "../../settings/types.ts";
import { entryAt, isWithin, type Location, locate } from "../../system/real-paths.ts";
import type { FileJudge } from "../files.ts";
import type { Verdict } from "../types.ts";
import { ALLOW, ask, strictest } from "../verdicts.ts";
import { PIPE } from "./expand.ts";
import { TOP } from "./git.ts";
import { trackedFiles, workTree } from "./repository.ts";
import type { Touch, Use, Word } from "./types.ts";
import { isKnown } from "./word.ts";

const STREAMS = ["/dev/null", "/dev/stdin", PIPE];
const MOST_ENTRIES = 20_000;

/** Judges the paths of one command line. Whether its programs may run at all is another question. */
export class TouchJudge {
  private readonly files: FileJudge;
  private readonly verdicts = new Map<string, Verdict>();
  private entriesLeft = MOST_ENTRIES;

  /** `unchangedIn`: the environment of a line that only reads, whose parts all find the repository as it is now. */
  constructor(
    files: FileJudge,
    private readonly unchangedIn?: Env,
  ) {
    this.files = files;
  }

  async judge({ use, word, presentIfFiles }: Touch, folder: string, program: string): Promise<Verdict> {
    const kind = use === "write" || use === "sweep" ? "write" : "read";
    if (!isKnown(word))
      return ask(use !== "look" && this.files.denials[kind].length > 0 ? "mayReachDenied" : "unparsed");
    const { text } = word;
    if (text === "/dev/null" || (kind === "read" && STREAMS.includes(text))) return ALLOW;
    // Bash opens a connection for these, so no rule about files should let them pass.
    if (/^\/dev\/(tcp|udp)\//.test(text)) return ask("unparsed");
    const fromTop = program === "git" && text.startsWith(TOP);
    const key = [use, folder, fromTop, text].join("\0");
    const verdict =
      this.verdicts.get(key) ??
      (await this.judgePath(
        use,
        text,
        fromTop ? locate(workTree(folder), `./${text.slice(TOP.length)}`) : locate(folder, text),
      ));
    this.verdicts.set(key, verdict);
    const cleared = verdict.decision === "ask" && presentIfFiles && (await this.tracksNoDenied(folder, presentIfFiles));
    return cleared ? ALLOW : verdict;
  }

  /** Most denied files, such as `.env`, are not tracked, and so are in no diff of uncommitted work. */
  private async tracksNoDenied(folder: string, operands: Word[]): Promise<boolean> {
    const { files, unchangedIn } = this;
    if (!unchangedIn || !operands.every(({ text }) => entryAt(join(folder, text)))) return false;
    const top = locate(workTree(folder), ".");
    const tracked = await trackedFiles(folder, unchangedIn, files.places);
    const isClear = (name: string): boolean =>
      !files.denial("read", { given: join(top.given, name), real: join(top.real, name) });
    return tracked?.every(isClear) ?? false;
  }

  private async judgePath(use: Use, text: string, location: Location): Promise<Verdict> {
    const { files } = this;
    const { real } = location;
    switch (use) {
      case "name": {
        // A word such as the `secrets` of `kubectl get secrets` is a file only if there is one.
        if (!entryAt(real) && (/\s/.test(text) || !/[./]/.test(text))) return ALLOW;
        return (
          files.denial("read", location) ?? (files.places.isPrivate(real) ? ask("protected", undefined, real) : ALLOW)
        );
      }
      case "look":
      case "read":
        return files.read(location);
      case "search":
      case "follow":
        return strictest([files.read(location), await this.search(location, use === "follow")]);
      case "history": {
        const mayReach = !entryAt(real)?.isFile() && files.denials.read.some((denial) => denial.reachesInto(real));
        return mayReach ? ask("mayReachDenied") : ALLOW;
      }
      case "write":
        return this.write(location);
      case "sweep": {
        const power = files.places.holdsPower(real) ? ask("protected", undefined, real) : ALLOW;
        return strictest([this.write(location), power, await this.below(location, "write", false)]);
      }
    }
  }

  /** Inside the folders, the approval of the command stands in for that of the edit. */
  private write(location: Location): Verdict {
    const verdict = this.files.write(location);
    return verdict.decision === "ask" && verdict.reason === "edit" ? ALLOW : verdict;
  }

  private async search(location: Location, followsLinks: boolean): Promise<Verdict> {
    const secrets = this.files.places.holdsPrivate(location.real) ? ask("protected", undefined, location.real) : ALLOW;
    return strictest([secrets, await this.below(location, "read", followsLinks)]);
  }

  /** Looks through a folder for what a recursive program must not reach. One that is too large may hold anything. */
  private async below(root: Location, kind: "read" | "write", followsLinks: boolean): Promise<Verdict> {
    const { files } = this;
    const mayHoldDenied = ({ given, real }: Location): boolean =>
      files.denials[kind].some((denial) => denial.reachesInto(given) || denial.reachesInto(real));
    const verdicts: Verdict[] = [];
    const entered = [root.real];
    const pending = [root];
    for (const folder of pending) {
      if (!followsLinks && !mayHoldDenied(folder)) continue;
      for (const entry of await readdir(folder.real, { withFileTypes: true }).catch(() => [])) {
        if (this.entriesLeft-- <= 0) return ask(mayHoldDenied(root) ? "mayReachDenied" : "unparsed");
        const follows = followsLinks && entry.isSymbolicLink();
        const real = follows ? locate(folder.real, entry.name).real : join(folder.real, entry.name);
        const location = { given: join(folder.given, entry.name), real };
        if (files.denial(kind, location)) return ask("mayReachDenied", undefined, real);
        if (entry.isDirectory()) pending.push(location);
        if (!follows || entered.some((seen) => isWithin(seen, real))) continue;
        verdicts.push(files.places.holdsPrivate(real) ? ask("protected", undefined, real) : files.read(location));
        entered.push(real);
        pending.push(location);
      }
    }
    return strictest(verdicts);
  }
}
