import type { Retry } from "@wavedeck/protocol";
import type { Block, Origin } from "../transcripts/reply.ts";

export type Part = { type: "text"; text: string } | { type: "image"; mediaType: string; base64: string };

/** Each call of an assistant message is followed by its result, in order. Two user messages may be neighbours. */
export type Message =
  | { role: "user"; content: Part[] }
  | { role: "assistant"; origin: Origin; blocks: Block[] }
  | { role: "tool"; callId: string; content: Part[]; isError: boolean };

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  tools: ToolSpec[];
  messages: Message[];
  /** The same for all requests that share a prefix. */
  cacheKey: string;
}

/** `index` is the block's place in the finished reply. A call is announced once, when its name is known. */
export type Delta =
  { type: "text" | "reasoning"; index: number; text: string } | { type: "toolCall"; index: number; name: string };

export interface StreamOptions {
  signal: AbortSignal;
  onDelta?(delta: Delta): void;
  /** A wait begins, and the deltas so far are void. Null: the wait is over. */
  onRetry?(retry: Retry | null): void;
}
