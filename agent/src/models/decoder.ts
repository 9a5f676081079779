import { createParser } from "eventsource-parser";
import { isFields } from "../system/json.ts";
import { type Draft, tooLarge } from "./draft.ts";
import { Rejection } from "./errors.ts";
import type { Reader } from "./formats/format.ts";
import { parseJson } from "./json.ts";

const MiB = 1024 * 1024;
const MAX_EVENT_CHARS = 16 * MiB;
/** Each token comes wrapped in a few hundred bytes. */
const MAX_STREAM_CHARS = 256 * MiB;
const SAMPLE_CHARS = 4096;

/** `cut`: a part is missing. `foreign`: it is not this API at all. */
export type Verdict = "whole" | "cut" | "foreign";

const startsLikeEvents = (text: string): boolean =>
  ["data:", "event:", "id:", "retry:", ":"].some((field) => field.startsWith(text.trimStart().slice(0, field.length)));

/** Feeds a response to a reader: as server-sent events, or as plain JSON from a server that ignores `stream`. */
export class Decoder {
  /** All of a plain response, or the start of a stream. */
  text = "";
  private kind?: "events" | "plain";
  private size = 0;
  private understood = false;
  private puzzled = false;
  private damaged = false;

  private readonly parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onEvent: ({ event, data }) => this.readEvent(event, data),
    onError: ({ type, field, value }) => {
      if (type === "max-buffer-size-exceeded") throw tooLarge();
      // Older llama.cpp reports errors in a field of that name.
      if (field === "error") this.readEvent(field, value ?? "");
    },
  });

  constructor(
    private readonly draft: Draft,
    private readonly reader: Reader,
  ) {}

  feed(piece: string): void {
    const text = this.size === 0 ? piece.replace(/^\ufeff/, "") : piece;
    this.size += piece.length;
    if (!this.kind && /\S/.test(text)) this.kind = /^\s*[{[<]/.test(text) ? "plain" : "events";
    if (this.size > (this.kind === "plain" ? MAX_EVENT_CHARS : MAX_STREAM_CHARS)) throw tooLarge();
    if (this.kind === "plain" || this.text.length < SAMPLE_CHARS) this.text += text;
    if (this.kind === "events") this.parser.feed(text);
  }

  end(): Verdict {
    if (this.kind === "plain") return this.endPlain();
    // The last event may lack its blank line.
    this.parser.feed("\n\n");
    if (this.damaged) return "cut";
    if (!this.understood) return this.puzzled || !startsLikeEvents(this.text) ? "foreign" : "cut";
    // Some gateways never say why a reply ended.
    return this.draft.stop || (this.draft.closed && !this.draft.endsInsideCall) ? "whole" : "cut";
  }

  private endPlain(): Verdict {
    const payload = parseJson(this.text);
    if (payload === undefined && /^\s*\{[^\n]*$/.test(this.text)) return "cut";
    this.read(payload);
    return this.understood ? "whole" : "foreign";
  }

  private readEvent(name: string | undefined, data: string): void {
    if (this.draft.closed) return;
    const payload = parseJson(data);
    if (name === "error") throw Rejection.within(payload ?? data);
    if (payload !== undefined) this.read(payload);
    else if (data.trim() === "[DONE]") this.draft.closed = true;
    // Other words are keep-alives, but broken JSON means that a part of the reply is lost.
    else if (data.startsWith("{")) this.damaged = true;
  }

  private read(payload: unknown): void {
    if (!isFields(payload)) return;
    if (payload.error || payload.type === "error" || payload.object === "error") throw Rejection.within(payload);
    try {
      if (this.reader(payload)) this.understood = true;
      else this.puzzled = true;
    } catch (error) {
      // A field of the wrong type.
      if (!(error instanceof TypeError)) throw error;
      this.damaged = true;
    }
  }
}
