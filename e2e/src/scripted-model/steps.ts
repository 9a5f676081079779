import type { IncomingHttpHeaders } from "node:http";
import type { Api } from "@wavedeck/protocol";

/** One message of a request, the same in every format. A tool result is a message of its own. */
export interface SeenMessage {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  calls?: { id: string; name: string; input: unknown }[];
  /** The call that a tool message answers. */
  callId?: string;
}

export interface SeenRequest {
  api: Api;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** When it arrived, in epoch milliseconds. */
  at: number;
  messages: SeenMessage[];
}

export interface ReplyStep {
  reasoning?: string | string[];
  /** One delta per piece. */
  text?: string | string[] | AsyncIterable<string>;
  /** A string as `input` is sent as it is, so that it can be invalid JSON. */
  calls?: { name: string; input: unknown }[];
  /** Null sends none. The default is a token per four bytes. */
  usage?: { input: number; output: number } | null;
  finish?: "length";
  /** Awaited after the text, before the calls and the end. */
  hold?: Promise<unknown>;
  /** Drops the connection before the end. */
  cut?: true;
}

export interface HttpStep {
  status: number;
  /** Sent as JSON, unless it is a string. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface RawStep {
  /** One server-sent event each: as JSON, unless it is a string. */
  raw: unknown[];
}

export type Step = string | ReplyStep | HttpStep | RawStep | ((request: SeenRequest) => Step | Promise<Step>);

export const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export const tokens = (bytes: number): number => Math.ceil(bytes / 4);
