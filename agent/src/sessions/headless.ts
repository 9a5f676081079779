import { randomUUID } from "node:crypto";
import { Id, type Problem, ProblemError, type Prompt } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import { sessionsIn } from "../transcripts/listing.ts";
import { noUsage } from "../transcripts/state.ts";
import { Transcript } from "../transcripts/transcript.ts";
import { commandOf } from "./commands.ts";
import { asksForHelp, helpText } from "./help.ts";
import { Session, type SessionOptions } from "./session.ts";
import type { TurnResult } from "./turn.ts";
import type { Placed } from "./worktrees/create.ts";

export interface Placement {
  cwd?: string;
  resume?: string;
  continueLast?: boolean;
  /** For a new session in a worktree, in place of `cwd`. */
  placed?: Placed;
}

const NOBODY = "It needs the user, and nobody is here to answer. Go on without it, or say what you need.";

/** A session for a program rather than a view. Unless the program answers, what would prompt is refused. */
export function openHeadless(placement: Placement, options: SessionOptions): Session {
  const answerer = options.answerer ?? (() => ({ type: "refuse", reason: NOBODY }) as const);
  return new Session(transcriptFor(placement), { ...options, answerer });
}

function transcriptFor({ cwd, resume, continueLast, placed }: Placement): Transcript {
  if (resume !== undefined) {
    if (!Id.safeParse(resume).success) throw new ProblemError("notFound", `"${resume}" is not a session id.`);
    const transcript = Transcript.open(resume);
    if (cwd !== undefined && realFolder(cwd) !== transcript.cwd) {
      throw new ProblemError("invalid", `The session ${resume} works in ${transcript.cwd}, not in ${cwd}.`);
    }
    return transcript;
  }
  if (placed) {
    const { id, cwd: inside, ...state } = placed;
    return Transcript.create(id, inside, { headless: true, ...state });
  }
  const folder = realFolder(cwd ?? ".");
  if (!continueLast) return Transcript.create(randomUUID(), folder, { headless: true });
  const [last] = sessionsIn(folder);
  if (!last) throw new ProblemError("notFound", `There is no session to continue in ${folder}.`);
  return Transcript.open(last.id);
}

/** Sends a message and waits for its turn to end. */
export async function runTurn(session: Session, prompt: Prompt): Promise<TurnResult> {
  if (asksForHelp(prompt.text)) return { text: await helpText(session), usage: noUsage };
  const { runner, transcript } = session;
  const earlier = runner.result;
  await runner.send(prompt);
  if (!transcript.stored && commandOf(prompt).type !== "reloadPlugins")
    throw new ProblemError("invalid", "This command needs a session that has a message.");
  // A command such as /model starts no turn.
  return (runner.result !== earlier && runner.result) || { text: "", usage: noUsage };
}

/** Whether a notice leaves the turn running, so that the turn's result would never tell of it. */
export const isWarning = ({ code }: Problem): boolean =>
  ["untrustedSkill", "mcp", "unrecorded", "agentForgot"].includes(code);
