import type { Api } from "@wavedeck/protocol";

export interface Call {
  id: string;
  name: string;
  /** The arguments, one piece per delta. */
  pieces: string[];
}

export interface Ending {
  reason: "stop" | "calls" | "length";
  usage: { input: number; output: number } | null;
}

/** Turns one reply into the events of a wire format. */
export interface Speaker {
  say(kind: "reasoning" | "text", piece: string): void;
  call(call: Call): void;
  end(ending: Ending): void;
}

type SpeakerFactory = (send: (event: unknown) => void, id: string, model: unknown) => Speaker;

const chat: SpeakerFactory = (send, id, model) => {
  const head = { id, object: "chat.completion.chunk", model };
  const delta = (fields: object, finish_reason: string | null = null): void =>
    send({ ...head, choices: [{ index: 0, delta: fields, finish_reason }] });
  let calls = 0;
  delta({ role: "assistant", content: "" });
  return {
    say: (kind, piece) => delta(kind === "text" ? { content: piece } : { reasoning_content: piece }),
    call({ id, name, pieces }) {
      const index = calls++;
      delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      for (const piece of pieces) delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    },
    end({ reason, usage }) {
      delta({}, reason === "calls" ? "tool_calls" : reason);
      if (usage) send({ ...head, choices: [], usage: { prompt_tokens: usage.input, completion_tokens: usage.output } });
      send("[DONE]");
    },
  };
};

const anthropic: SpeakerFactory = (send, id, model) => {
  let index = -1;
  let open: string | undefined;
  const delta = (fields: object): void => send({ type: "content_block_delta", index, delta: fields });
  const close = (): void => {
    if (open === "thinking") delta({ type: "signature_delta", signature: `signed-${id}` });
    if (open) send({ type: "content_block_stop", index });
  };
  const start = (block: { type: string } & Record<string, unknown>): void => {
    close();
    open = block.type;
    send({ type: "content_block_start", index: ++index, content_block: block });
  };
  send({ type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage: {} } });
  return {
    say(kind, piece) {
      const type = kind === "text" ? "text" : "thinking";
      if (open !== type) start({ type, [type]: "" });
      delta({ type: `${type}_delta`, [type]: piece });
    },
    call({ id, name, pieces }) {
      start({ type: "tool_use", id, name, input: {} });
      for (const piece of pieces) delta({ type: "input_json_delta", partial_json: piece });
    },
    end({ reason, usage }) {
      close();
      send({
        type: "message_delta",
        delta: { stop_reason: { stop: "end_turn", calls: "tool_use", length: "max_tokens" }[reason] },
        usage: usage ? { input_tokens: usage.input, output_tokens: usage.output } : undefined,
      });
      send({ type: "message_stop" });
    },
  };
};

const responses: SpeakerFactory = (send, id, model) => {
  const output: object[] = [];
  let open: { kind: string; text: string; item(text: string): object } | undefined;
  const place = (): object => ({ output_index: output.length, item_id: `${id}_${output.length}` });
  const close = (status: string): void => {
    if (!open) return;
    const item = { id: `${id}_${output.length}`, status, ...open.item(open.text) };
    send({ type: "response.output_item.done", output_index: output.length, item });
    output.push(item);
  };
  const start = (kind: string, item: (text: string) => object): void => {
    close("completed");
    open = { kind, text: "", item };
    const added = { id: `${id}_${output.length}`, status: "in_progress", ...item("") };
    send({ type: "response.output_item.added", output_index: output.length, item: added });
  };
  const delta = (name: string, piece: string): void => {
    if (open) open.text += piece;
    send({ type: `response.${name}.delta`, ...place(), delta: piece });
  };
  const items = {
    text: (text: string): object => ({
      type: "message",
      role: "assistant",
      content: text ? [{ type: "output_text", text, annotations: [] }] : [],
    }),
    reasoning: (text: string): object => ({
      type: "reasoning",
      summary: text ? [{ type: "summary_text", text }] : [],
      encrypted_content: `sealed-${id}`,
    }),
  };
  send({ type: "response.created", response: { id, model, status: "in_progress", output: [] } });
  return {
    say(kind, piece) {
      if (open?.kind !== kind) start(kind, items[kind]);
      delta(kind === "text" ? "output_text" : "reasoning_summary_text", piece);
    },
    call({ id, name, pieces }) {
      start("call", (text) => ({ type: "function_call", call_id: id, name, arguments: text }));
      for (const piece of pieces) delta("function_call_arguments", piece);
    },
    end({ reason, usage }) {
      const status = reason === "length" ? "incomplete" : "completed";
      close(status);
      send({
        type: `response.${status}`,
        response: {
          id,
          model,
          status,
          output,
          incomplete_details: reason === "length" ? { reason: "max_output_tokens" } : null,
          usage: usage && {
            input_tokens: usage.input,
            output_tokens: usage.output,
            total_tokens: usage.input + usage.output,
          },
        },
      });
    },
  };
};

export const speakers: Record<Api, SpeakerFactory> = { "openai-chat": chat, anthropic, "openai-responses": responses };
