import type * as acp from "@agentclientprotocol/sdk";
import type { Item, Todo, ToolDetail, ToolOutcome } from "@wavedeck/protocol";
import type { Secrets } from "../../system/secrets.ts";
import { serial } from "../../system/serial.ts";
import { unlessAborted } from "../../system/waiting.ts";
import { clipDiff } from "../../tools/files/diff.ts";
import { blockId, type EntryOf, stampNow } from "../../transcripts/entries.ts";
import { callItem } from "../../transcripts/items.ts";
import type { Block, Origin, ToolCall } from "../../transcripts/reply.ts";
import { noUsage } from "../../transcripts/state.ts";
import { clip } from "../clip.ts";
import { saveEditors } from "../editor-sync.ts";
import type { Checkpoint, Turn } from "../engine.ts";
import { HostedCall } from "./call.ts";
import type { Audience } from "./conversation.ts";
import { decide, optionFor } from "./permission.ts";

const RESULT_TOKENS = 16_000;

interface Passage {
  id: string;
  type: "text" | "reasoning";
  messageId?: string | null;
  text: string;
  masker: ReturnType<Secrets["stream"]>;
}

interface Outcome {
  outcome: ToolOutcome;
  text: string;
  detail?: ToolDetail;
}

export interface ScribeOptions {
  agent: string;
  origin: Origin;
  checkpoint: Checkpoint;
  /** Keeps the calls that are under way, in case this process ends before they do. */
  saveBegun(calls: EntryOf<"assistant">[]): Promise<void>;
  /** A call that may start programs has begun or ended. */
  onCommand(): void;
  /** The disk refused an entry, so the agent must not go on. */
  onFailure(): void;
}

/**
 * Turns what an agent says during one prompt into rows and entries. Calls overlap and their input arrives late, so
 * each is written when it ends, as a reply of its own.
 */
export class Scribe implements Audience {
  private readonly secrets: Secrets;
  private readonly inOrder = serial();
  private readonly calls = new Map<string, HostedCall>();
  private readonly open = new Set<HostedCall>();
  /** Those that may have written something since the last checkpoint began. */
  private readonly suspects = new Set<HostedCall>();
  private readonly over = new AbortController();
  private passage?: Passage;
  private todos = "[]";
  private begun = "[]";
  private failure?: unknown;

  constructor(
    private readonly turn: Turn,
    private readonly options: ScribeOptions,
  ) {
    this.secrets = turn.settings.secrets;
  }

  get waiting(): boolean {
    return this.open.size > 0;
  }

  update(update: acp.SessionUpdate): void {
    switch (update.sessionUpdate) {
      case "agent_message_chunk":
        this.say("text", update);
        break;
      case "agent_thought_chunk":
        this.say("reasoning", update);
        break;
      case "tool_call":
      case "tool_call_update":
        this.follow(update, update.sessionUpdate === "tool_call");
        break;
      case "plan":
        this.plan(update.entries.map(({ content, status }) => ({ content: this.secrets.mask(content), status })));
        break;
    }
  }

  async permission(
    { toolCall, options }: acp.RequestPermissionRequest,
    withdrawn: AbortSignal,
  ): Promise<acp.RequestPermissionOutcome> {
    const call = this.callOf(toolCall, true);
    const signal = AbortSignal.any([withdrawn, this.over.signal, this.turn.signal]);
    call.asking = true;
    this.advance(call);
    try {
      const answer = await unlessAborted(
        signal,
        decide(call, options, { turn: this.turn, agent: this.options.agent, signal }),
      );
      const option = optionFor(answer, options);
      if (answer.type === "refuse" || !option) {
        this.end(call, {
          outcome: "refused",
          text: (answer.type === "refuse" && answer.reason) || "This call was refused.",
        });
      } else {
        await saveEditors(this.turn, call.written.length > 0 ? "write" : "command");
        // The agent stands still, so what the user changed while it asked is not taken for its work.
        if (call.mayWrite) await this.inOrder(() => this.checkpoint(call.written));
        call.asking = false;
        if (this.open.has(call)) this.follow({ toolCallId: toolCall.toolCallId, status: "in_progress" }, false);
      }
      return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
    } catch (error) {
      // An agent that takes its question back may go on with the call.
      if (withdrawn.aborted && !this.turn.signal.aborted) call.asking = false;
      if (!signal.aborted) this.end(call, { outcome: "failed", text: (error as Error).message });
      return { outcome: "cancelled" };
    }
  }

  /** Records whatever is still open. `whole`: the agent ended the turn itself. */
  async finish(whole: boolean): Promise<void> {
    this.over.abort();
    for (const call of this.open) {
      this.end(call, { outcome: "interrupted", text: call.text || "The turn ended before this call had a result." });
    }
    this.endPassage(whole ? "end" : "broken");
    this.write(() => this.checkpoint());
    await this.inOrder(() => {});
    if (this.failure) throw this.failure;
  }

  private say(type: Passage["type"], { content, messageId }: acp.ContentChunk): void {
    const text =
      content.type === "text" ? content.text : content.type === "resource_link" ? content.uri : `[${content.type}]`;
    if (!text) return;
    if (this.passage?.type !== type || (messageId && messageId !== this.passage.messageId)) {
      this.endPassage("end");
      this.passage = { id: stampNow().id, type, messageId, text: "", masker: this.secrets.stream() };
      this.turn.rows.show({ type, id: blockId(this.passage.id, 0), text: "", streaming: true });
    }
    this.passage.text += text;
    this.turn.rows.append(blockId(this.passage.id, 0), this.passage.masker.push(text));
  }

  private plan(todos: Todo[]): void {
    if (this.todos === JSON.stringify(todos)) return;
    this.todos = JSON.stringify(todos);
    this.endPassage("end");
    const { id } = stampNow();
    const block = this.block(id, { name: "TodoWrite", input: { todos } });
    this.turn.rows.show(callItem(blockId(id, 0), block));
    this.recordCall(block, { outcome: "done", text: "The list is updated.", detail: { todos } });
  }

  /** Some agents number their calls anew in each step, so an id that has ended may begin another. */
  private callOf(update: acp.ToolCallUpdate, announced: boolean): HostedCall {
    let call = this.calls.get(update.toolCallId);
    if (!call || (announced && !this.open.has(call) && update.status !== "failed")) {
      this.endPassage("end");
      call = new HostedCall(this.turn.cwd);
      this.calls.set(update.toolCallId, call);
      this.open.add(call);
    }
    call.merge(update);
    return call;
  }

  private follow(update: acp.ToolCallUpdate, announced: boolean): void {
    const before = this.calls.get(update.toolCallId)?.status;
    const call = this.callOf(update, announced);
    if ((announced || call.status !== before) && call.mayWrite && call.written.length === 0) this.options.onCommand();
    this.advance(call);
  }

  private advance(call: HostedCall): void {
    if (!this.open.has(call)) return;
    const { status } = call;
    if (call.mayWrite) this.suspects.add(call);
    if (status === "completed" || status === "failed") {
      this.end(call, { outcome: status === "failed" ? "failed" : "done", text: call.text });
      return;
    }
    this.turn.rows.show(this.row(call, call.asking ? "waiting" : status === "in_progress" ? "running" : "pending"));
    if (call.mayWrite) this.write(() => this.keepBegun());
  }

  private end(call: HostedCall, outcome: Outcome): void {
    if (!this.open.delete(call)) return;
    // Its place among the rows must be taken now, as later ones are shown before it is on disk.
    this.turn.rows.show(this.row(call, "running"));
    if (outcome.outcome === "refused") this.suspects.delete(call);
    this.write(() => (this.suspects.has(call) ? this.checkpoint() : undefined));
    const [first, ...others] = call.diffs(this.secrets).map(clipDiff);
    this.recordCall(this.block(call.entryId, call.tool), { ...outcome, detail: first && { diff: first } });
    // A row shows one file, so a patch of several gets one for each.
    for (const diff of others) {
      const tool = { name: diff.created ? "Write" : "Edit", input: { file_path: diff.path } };
      this.recordCall(this.block(stampNow().id, tool), { ...outcome, detail: { diff } });
    }
  }

  private async checkpoint(upcoming: string[] = []): Promise<void> {
    const ended = [...this.suspects].filter((call) => !this.open.has(call));
    await this.options.checkpoint(
      () => [...this.suspects].flatMap((call) => (call.asking ? [] : call.accesses)),
      upcoming,
    );
    for (const call of ended) this.suspects.delete(call);
    this.turn
      .editor()
      ?.refresh(this.turn.cwd)
      .catch(() => {});
  }

  private block(id: string, { name, input }: HostedCall["tool"]): ToolCall {
    const masked = JSON.stringify(input, (_, value) => (typeof value === "string" ? this.secrets.mask(value) : value));
    return { type: "toolCall", id, name: this.secrets.mask(name), arguments: masked };
  }

  private row(call: HostedCall, status: "pending" | "waiting" | "running"): Item {
    const row = callItem(blockId(call.entryId, 0), this.block(call.entryId, call.tool));
    return { ...row, status, text: status === "running" ? this.output(call.text) : "" };
  }

  private output(text: string): string {
    return clip(this.secrets.mask(text), RESULT_TOKENS);
  }

  private async keepBegun(): Promise<void> {
    const blocks = [...this.suspects].map((call) => this.block(call.entryId, call.tool));
    if (blocks.length === 0 || this.begun === JSON.stringify(blocks)) return;
    this.begun = JSON.stringify(blocks);
    await this.options.saveBegun(blocks.map((block) => this.reply(block.id, block, "end")));
  }

  private endPassage(stop: "end" | "broken"): void {
    if (!this.passage) return;
    const { id, type, text } = this.passage;
    this.passage = undefined;
    if (text.trim()) this.recordReply(id, { type, text: this.secrets.mask(text) }, stop);
    else this.turn.rows.remove(blockId(id, 0));
  }

  private recordCall(block: ToolCall, result: Outcome): void {
    const { id } = block;
    this.recordReply(id, block, "end");
    this.write(() =>
      this.turn.record({ type: "result", ...stampNow(blockId(id, 0)), ...result, text: this.output(result.text) }),
    );
  }

  private recordReply(id: string, block: Block, stop: "end" | "broken"): void {
    this.write(() => this.turn.record(this.reply(id, block, stop)));
  }

  private reply(id: string, block: Block, stop: "end" | "broken"): EntryOf<"assistant"> {
    return { type: "assistant", ...stampNow(id), origin: this.options.origin, blocks: [block], usage: noUsage, stop };
  }

  private write(task: () => Promise<void> | undefined): void {
    this.inOrder(task).catch((error) => {
      this.failure ??= error;
      this.options.onFailure();
    });
  }
}
