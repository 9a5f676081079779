import { agentOf, ProblemError } from "@wavedeck/protocol";
import { loadCatalog } from "../extensions/markdown/catalog.ts";
import { ContextOverflow } from "../models/errors.ts";
import type { Target } from "../settings/types.ts";
import { toolSpec } from "../tools/index.ts";
import { type Call, callsOf } from "../transcripts/context.ts";
import { type EntryOf, stampNow } from "../transcripts/entries.ts";
import { textOf } from "../transcripts/reply.ts";
import { runCalls } from "./calls.ts";
import { COMPACT_AT, compact, noProgress, roomForResults } from "./compaction.ts";
import { contextLimit, learnWindow } from "./context-limit.ts";
import { contextTokens, type Preamble } from "./context-size.ts";
import { type Conversation, openConversation } from "./delegation/conversation.ts";
import { followSlashCommand, mainRole } from "./delegation/main.ts";
import type { Engine, Role, Turn } from "./engine.ts";
import { untilHooksAgree } from "./hooks.ts";
import { toMessages } from "./messages.ts";
import { recall } from "./recall.ts";
import { requestReply } from "./reply.ts";
import { toolsFor } from "./toolbox.ts";

const MOST_REPEATS = 12;

const PLAN_ON = "Plan mode is on. Investigate and change nothing. When you have a plan, present it with ExitPlanMode.";
const TAKING_OVER =
  "Another agent gave the last replies, with its own tools. Use only the tools that you have, and read a file before you edit it.";
const PLAN_OFF = "Plan mode is off. You may make changes.";

export const builtInEngine = (target: Target): Engine => ({
  target,

  async run(lent) {
    const conversation = await mainConversation(lent, target);
    const { turn } = conversation;
    const policy = turn.policy();
    const role = await mainRole(conversation, policy);
    await recall(turn, policy);
    const answering = await followSlashCommand(conversation);
    await untilHooksAgree(turn, () => converse(turn, answering, role));
    if (!turn.settings.resolver.get("autoMemoryEnabled")?.value) return;
    this.remember = async (signal) =>
      (await import("./remember.ts")).remember(turn, answering, preambleFor(turn, role), signal);
  },

  async compact(turn, focus) {
    const role = await mainRole(await mainConversation(turn, target), turn.policy());
    if (!(await compact(turn, target, preambleFor(turn, role), focus))) {
      throw new ProblemError("nothingToCompact", "There is nothing to compact yet.");
    }
  },
});

async function mainConversation(turn: Turn, target: Target): Promise<Conversation> {
  const [catalog, tools] = await Promise.all([loadCatalog(turn.cwd, turn.plugins, turn.settings.env), toolsFor(turn)]);
  return openConversation({ turn, target, catalog, tools, converse });
}

function preambleFor(turn: Turn, { system, tools }: Role): Preamble {
  return { system, tools: tools.map(toolSpec), cacheKey: turn.sessionId };
}

/** Asks the model and runs its calls, until it stops calling. */
async function converse(turn: Turn, target: Target, role: Role): Promise<void> {
  const preamble = preambleFor(turn, role);
  const repeats = repeatCounter();
  for (let step = 0; ; step++) {
    await turn.takeSteering();
    const reply = await nextReply(turn, target, role, preamble);
    const calls = callsOf(reply);
    await runCalls(turn, role.tools, calls, roomForResults(target, preamble));
    if (calls.length === 0) {
      assertFinished(reply, step);
      if (!turn.hasSteering()) return;
    } else if (repeats(turn, calls) >= MOST_REPEATS) {
      throw new ProblemError("looping", `The model made the same call ${MOST_REPEATS} times with the same result.`);
    }
    turn.signal.throwIfAborted();
  }
}

/** Compacts at most twice, once by our count and once if the server disagrees, so it cannot go round in circles. */
async function nextReply(turn: Turn, target: Target, role: Role, preamble: Preamble): Promise<EntryOf<"assistant">> {
  const request = async (): Promise<EntryOf<"assistant">> => {
    await addNotes(turn, role);
    return requestReply(turn, target, { ...preamble, messages: toMessages(turn.context) });
  };
  const threshold = contextLimit(target) * COMPACT_AT;
  if (contextTokens(preamble, turn.context) > threshold) {
    if (compactedInVain(turn, threshold)) throw noProgress();
    await compact(turn, target, preamble);
  }
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof ContextOverflow)) throw error;
    if (error.limit) learnWindow(target, error.limit);
    if (!(await compact(turn, target, preamble))) throw error;
    return request();
  }
}

/** Whether the request right after the last compaction was still too large, and the user has not spoken since. */
function compactedInVain({ context: { compaction, entries } }: Turn, threshold: number): boolean {
  const since = compaction ? entries.slice(compaction.kept) : [];
  const reply = since.find((entry) => entry.type === "assistant");
  return reply !== undefined && reply.usage.input > threshold && !since.some(({ type }) => type === "user");
}

/** News goes at the end of the conversation, where it leaves the cached beginning alone. */
async function addNotes(turn: Turn, role: Role): Promise<void> {
  const notes = [...turn.workbench.takeJobNews(), ...(await role.notes())];
  const last = turn.context.entries.findLast(
    (entry) => entry.type === "assistant" || (entry.type === "note" && entry.text === TAKING_OVER),
  );
  if (last?.type === "assistant" && agentOf(last.origin)) notes.push(TAKING_OVER);
  const planning = !turn.subagent && turn.policy().mode === "plan";
  const told = turn.context.entries.findLast(
    (entry) => entry.type === "note" && [PLAN_ON, PLAN_OFF].includes(entry.text),
  );
  if (planning !== (told?.type === "note" && told.text === PLAN_ON)) notes.push(planning ? PLAN_ON : PLAN_OFF);
  for (const text of notes) await turn.record({ type: "note", ...stampNow(), text: turn.settings.secrets.mask(text) });
}

function assertFinished({ stop, blocks }: EntryOf<"assistant">, step: number): void {
  if (stop === "length") {
    throw new ProblemError(
      "outputLimit",
      "The reply was cut at the output limit. Ask to continue, or raise WAVE_MAX_OUTPUT_TOKENS.",
    );
  }
  if (stop === "refusal") throw new ProblemError("refusal", "The provider declined to answer.");
  // After its tools have run, a model may well have nothing to add.
  if (step === 0 && !textOf(blocks)) {
    throw new ProblemError("emptyReply", "The model sent an empty reply.");
  }
}

/** Counts how many steps in a row made the same calls and got the same results. */
function repeatCounter(): (turn: Turn, calls: Call[]) => number {
  let previous = "";
  let count = 0;
  return ({ context }, calls) => {
    const results = context.entries.slice(-calls.length).map((entry) => entry.type === "result" && entry.text);
    const step = JSON.stringify([calls.map(({ block }) => [block.name, block.arguments]), results.sort()]);
    count = step === previous ? count + 1 : 1;
    previous = step;
    return count;
  };
}
