import { type Leftovers, type Params, ProblemError, type Result } from "@wavedeck/protocol";
import { Entry, type EntryOf, stampNow } from "../../transcripts/entries.ts";
import { linesBackward } from "../../transcripts/lines.ts";
import { currentLinesBackward, entryWithId, parseLine, readState, typeOfLine } from "../../transcripts/read.ts";
import { initialState, nextState } from "../../transcripts/state.ts";
import type { Transcript } from "../../transcripts/transcript.ts";
import type { Session } from "../session.ts";
import { readLedger, select } from "./ledger.ts";
import { describeChanges } from "./review.ts";
import { noteOn, Undoing, withEarlierPaths } from "./undo.ts";

const MOST_PROMPTS = 1000;

function* promptsBackward({
  path,
  size,
}: Pick<Transcript, "path" | "size">): Generator<{ entry: EntryOf<"user">; start: number }> {
  for (const { start, text } of currentLinesBackward(path, size)) {
    const entry = typeOfLine(text) === "user" ? parseLine(Entry, text) : undefined;
    if (entry?.type === "user") yield { entry, start };
  }
}

export function listPrompts({ transcript }: Session): Result<"rewind/prompts"> {
  const prompts: Result<"rewind/prompts"> = [];
  for (const { entry } of promptsBackward(transcript)) {
    if (prompts.push({ id: entry.id, at: entry.at, text: entry.prompt.text.slice(0, 200) }) >= MOST_PROMPTS) break;
  }
  return prompts;
}

function findPrompt(transcript: Transcript, id: string): { entry: EntryOf<"user">; start: number; messages: number } {
  let messages = 0;
  for (const found of promptsBackward(transcript)) {
    messages++;
    if (found.entry.id === id) return { ...found, messages };
  }
  throw new ProblemError("notFound", "This message is no longer in the conversation.");
}

export async function preview({ transcript }: Session, promptId: string): Promise<Result<"rewind/preview">> {
  const { start, messages } = findPrompt(transcript, promptId);
  const ledger = await readLedger(transcript);
  return {
    messages,
    files: await describeChanges(
      select(ledger.steps, ({ offset }) => offset > start),
      ledger,
    ),
  };
}

/** The entries that make the conversation go on from just before another one, with the to-dos and size it had there. */
function goBack(transcript: Transcript, before: EntryOf<"user" | "rewind">, start: number, id?: string): Entry[] {
  const { path, state } = transcript;
  const { todos, context, title: earlier } = readState(path, start);
  // A title that came from the first prompt goes with it, and returns with it.
  const automatic =
    state.title === nextState(initialState, before).title && promptsBackward({ path, size: start }).next().done;
  const title = before.type === "user" ? (automatic ? "" : state.title) : state.title || earlier;
  return [
    { type: "rewind", ...stampNow(id), before: before.id },
    { type: "state", at: Date.now(), state: { ...state, title, todos, context } },
  ];
}

export function rewind(
  session: Session,
  { promptId, conversation, files, despiteDoubt = [] }: Params<"rewind/apply">,
): Promise<Result<"rewind/apply">> {
  const { transcript, feed } = session;
  return Undoing.run(session, async (undoing) => {
    const { entry, start } = findPrompt(transcript, promptId);
    const ledger = await readLedger(transcript);
    if (files) {
      const steps = select(ledger.steps, ({ offset }) => offset > start);
      const paths = despiteDoubt.map(({ path }) => path);
      await undoing.takeBack(steps, (await withEarlierPaths(steps, ledger, paths, despiteDoubt)).chosen);
    }
    const id = conversation ? stampNow().id : undefined;
    // The notes on what was undone since leave with the conversation, though the files stay undone.
    const untold = [...ledger.undone].flatMap(([path, offset]) => (offset > start ? [path] : []));
    const entries = id
      ? [...goBack(transcript, entry, start, id), ...noteOn("undid", untold)]
      : noteOn("undid", undoing.paths);
    const changes = await undoing.record(...entries);
    if (id || changes) await transcript.saveState(({ redo = [] }) => ({ redo: [...redo, { rewind: id, changes }] }));
    if (id) feed.reset();
    return { prompt: id ? entry.prompt : undefined, leftovers: undoing.leftovers };
  });
}

export function redo(session: Session, force = false): Promise<Leftovers> {
  const { transcript, feed } = session;
  return Undoing.run(session, async (undoing) => {
    const earlier = [...(transcript.state.redo ?? [])];
    const last = earlier.pop();
    if (!last) throw new ProblemError("notFound", "There is nothing to redo.");
    const [undone, rewound] = [recent(transcript, last.changes), recent(transcript, last.rewind)];
    if (undone?.entry.type === "changes") {
      const { id, files } = undone.entry;
      await undoing.takeBack(
        files.map((change) => ({ ...change, entryId: id, offset: undone.start })),
        force || [],
      );
    }
    const entries =
      rewound?.entry.type === "rewind"
        ? goBack(transcript, rewound.entry, rewound.start)
        : noteOn("restored", undoing.paths);
    const changes = await undoing.record(...entries);
    // What was left can be tried again, and what was overwritten on purpose can be taken back in its turn.
    if (undoing.leftovers.length > 0 && !force) earlier.push({ changes: last.changes });
    if (force && changes) earlier.push({ changes });
    await transcript.saveState(() => ({ redo: earlier.length > 0 ? earlier : undefined }));
    if (rewound) feed.reset();
    return undoing.leftovers;
  });
}

function recent({ path, size }: Transcript, id: string | undefined): { entry: Entry; start: number } | undefined {
  if (!id) return undefined;
  for (const line of linesBackward(path, size)) {
    const entry = entryWithId(line, id);
    if (entry) return { entry, start: line.start };
  }
  return undefined;
}
