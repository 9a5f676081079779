import type { SessionUpdate, ToolCall } from "@agentclientprotocol/sdk";
import type { Item, SessionEvent } from "@wavedeck/protocol";
import { describeHook } from "../extensions/hooks/fire.ts";
import { plainContent, type ToolRow, toToolCall } from "./tool-calls.ts";

/** An update replaces a call's whole output, so a running command sends only its end, and not at each line. */
const LIVE_OUTPUT = 8000;
const LIVE_INTERVAL_MS = 200;

const chunkKinds = { text: "agent_message_chunk", reasoning: "agent_thought_chunk" } as const;

/** Turns a session's rows into the updates that an editor shows. */
export class RowUpdates {
  private readonly texts = new Map<string, { type: keyof typeof chunkKinds; sent: number }>();
  private readonly calls = new Map<string, { row: ToolRow; timer?: NodeJS.Timeout }>();

  constructor(
    private readonly cwd: string,
    private readonly send: (update: SessionUpdate) => void,
  ) {}

  show(event: SessionEvent): void {
    if (event.type === "item") this.showItem(event.item, "applied");
    if (event.type === "append") this.append(event.id, event.text);
    if (event.type === "remove") this.abandon(event.id);
  }

  replay(item: Item): void {
    if (item.type === "user") {
      this.send({ sessionUpdate: "user_message_chunk", messageId: item.id, content: words(item.prompt.text) });
    } else this.showItem(item, "earlier");
  }

  toolCall(id: string): ToolCall | undefined {
    const call = this.calls.get(id);
    return call && toToolCall(call.row, this.cwd, "applied");
  }

  private showItem(item: Item, when: "applied" | "earlier"): void {
    if (item.type === "text" || item.type === "reasoning") {
      // A subagent speaks to the agent, not to the user.
      if (item.parent) return;
      const sent = this.texts.get(item.id)?.sent ?? 0;
      this.texts.set(item.id, { type: item.type, sent });
      this.append(item.id, item.text.slice(sent));
      if (!item.streaming) this.texts.delete(item.id);
    } else if (item.type === "tool") this.showCall(item, when);
    else if (item.type === "shell") {
      const { id, command, status, text } = item;
      this.showCall({ type: "tool", id, name: "Bash", input: { command }, status, text }, when);
    } else if (item.type === "compaction" || (item.type === "hook" && item.outcome !== "running")) {
      const content = words(`${item.type === "hook" ? describeHook(item) : "The conversation was compacted."}\n\n`);
      this.send({ sessionUpdate: "agent_thought_chunk", messageId: item.id, content });
    }
  }

  private showCall(row: ToolRow, when: "applied" | "earlier"): void {
    const known = this.calls.get(row.id);
    clearTimeout(known?.timer);
    const call = toToolCall(row, this.cwd, when);
    this.send(known ? { sessionUpdate: "tool_call_update", ...call } : { sessionUpdate: "tool_call", ...call });
    if (call.status === "completed" || call.status === "failed") this.calls.delete(row.id);
    else this.calls.set(row.id, { row });
    const entries = row.detail?.todos?.map((todo) => ({ ...todo, priority: "medium" as const }));
    if (entries) this.send({ sessionUpdate: "plan", entries });
  }

  private append(id: string, text: string): void {
    const [message, call] = [this.texts.get(id), this.calls.get(id)];
    if (message && text) {
      message.sent += text.length;
      this.send({ sessionUpdate: chunkKinds[message.type], messageId: id, content: words(text) });
    }
    if (!call) return;
    call.row = { ...call.row, text: (call.row.text + text).slice(-LIVE_OUTPUT) };
    call.timer ??= setTimeout(() => {
      call.timer = undefined;
      this.send({ sessionUpdate: "tool_call_update", toolCallId: id, content: [plainContent(call.row.text)] });
    }, LIVE_INTERVAL_MS);
  }

  /** The protocol cannot take a row back, as a retried reply would. */
  private abandon(id: string): void {
    const call = this.calls.get(id);
    if (call) this.showCall({ ...call.row, status: "interrupted" }, "applied");
    this.texts.delete(id);
  }
}

const words = (text: string) => ({ type: "text", text }) as const;
