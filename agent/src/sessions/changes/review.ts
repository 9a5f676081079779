import { type FileChange, type Params, ProblemError, type Result } from "@wavedeck/protocol";
import { sameContent } from "../../git/content.ts";
import { countLines } from "../../system/line-diff.ts";
import { stampNow } from "../../transcripts/entries.ts";
import type { Session } from "../session.ts";
import { type Hunk, hunksOf, opaqueKind, shown } from "./hunks.ts";
import { type Ledger, readLedger, type Step, select } from "./ledger.ts";
import { type Reversal, reversalsOf } from "./reversal.ts";
import { fingerprint } from "./versions.ts";

const MOST_LINES = 20_000;

export const ofTurn = (steps: Step[], turnId: string | undefined): Step[] =>
  turnId === undefined ? steps : select(steps, ({ turn }) => turn?.id === turnId, "every");

/** What has no lines is reviewed as a whole. */
const keysOf = (reversal: Reversal, hunks: Hunk[]): string[] =>
  hunks.length > 0 ? hunks.map(({ key }) => key) : [fingerprint(reversal.path, reversal.version)];

export async function describeChanges(steps: Step[], { reviewed }: Ledger): Promise<FileChange[]> {
  const files: (FileChange & { contents: string })[] = [];
  for await (const reversal of reversalsOf(steps)) {
    const { path, now, without, doubt, huge, version } = reversal;
    if (!huge && sameContent(now, without)) continue;
    const hunks = hunksOf(reversal);
    files.push({
      path,
      kind: huge || (now && without) ? "modified" : now ? "added" : "deleted",
      ...countLines(hunks),
      opaque: opaqueKind(reversal),
      doubt,
      command: reversal.steps.find(({ uncertain }) => uncertain)?.uncertain,
      reviewed: keysOf(reversal, hunks).every((key) => reviewed.has(key)),
      version,
      contents: fingerprint((now ?? without)?.bytes),
    });
  }
  return withRenames(files);
}

/** A deleted and an added file with the same contents are one renamed file. */
function withRenames(files: (FileChange & { contents: string })[]): FileChange[] {
  const gone = new Map(
    files.filter(({ kind, doubt }) => kind === "deleted" && doubt !== "conflict").map((file) => [file.contents, file]),
  );
  const paired = new Set<string>();
  const described = files.map(({ contents, ...file }): FileChange => {
    const earlier = file.kind === "added" ? gone.get(contents) : undefined;
    if (!earlier || earlier.doubt !== file.doubt || paired.has(earlier.path)) return file;
    paired.add(earlier.path);
    return { ...file, kind: "renamed", from: earlier.path, added: 0, removed: 0 };
  });
  return described.filter(({ path }) => !paired.has(path));
}

export async function listChanges({ transcript }: Session, turnId?: string): Promise<Result<"changes/list">> {
  const ledger = await readLedger(transcript);
  const paths = new Map<NonNullable<Step["turn"]>, Set<string>>();
  for (const { turn, path, amends } of ledger.steps) if (turn && !amends) paths.getOrInsert(turn, new Set()).add(path);
  const turns = [...paths].map(([{ id, at, prompt }, files]) => ({
    id,
    at,
    text: prompt.text.slice(0, 200),
    files: files.size,
  }));
  return { files: await describeChanges(ofTurn(ledger.steps, turnId), ledger), turns: turns.reverse() };
}

export async function reversalAt(steps: Step[], path: string): Promise<Reversal> {
  for await (const reversal of reversalsOf(steps.filter((step) => step.path === path))) return reversal;
  throw new ProblemError("notFound", `This session has no change to ${path}.`);
}

export async function diffOf(
  { transcript, settings: { secrets } }: Session,
  { turnId, path }: Params<"changes/diff">,
): Promise<Result<"changes/diff">> {
  const { steps, reviewed } = await readLedger(transcript);
  const reversal = await reversalAt(ofTurn(steps, turnId), path);
  const all = hunksOf(reversal);
  let room = MOST_LINES;
  const hunks = all.flatMap((hunk) => {
    const lines = hunk.lines.slice(0, Math.max(room, 0));
    room -= hunk.lines.length;
    return lines.length > 0 ? [{ ...hunk, lines }] : [];
  });
  return {
    diff: {
      path,
      created: !reversal.huge && !reversal.without,
      ...countLines(all),
      hunks: hunks.map((hunk) => shown(hunk, (text) => secrets.mask(text))),
      omitted: room < 0 ? -room : undefined,
    },
    hunks: hunks.map(({ key }) => ({ key, reviewed: reviewed.has(key) })),
  };
}

export async function keep(
  { transcript, runner }: Session,
  { turnId, paths, hunk }: Params<"changes/keep">,
): Promise<void> {
  const hunks = hunk === undefined ? [] : [hunk];
  if (hunk === undefined) {
    const steps = ofTurn((await readLedger(transcript)).steps, turnId).filter(({ path }) => paths.includes(path));
    for await (const reversal of reversalsOf(steps)) hunks.push(...keysOf(reversal, hunksOf(reversal)));
  }
  if (hunks.length > 0) await runner.exclusively(() => transcript.append({ type: "review", ...stampNow(), hunks }));
}
