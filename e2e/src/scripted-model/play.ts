import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { speakers } from "./speakers.ts";
import { asText, type HttpStep, type ReplyStep, type SeenRequest, type Step, tokens } from "./steps.ts";

export function answer(response: ServerResponse, { status, body, headers }: HttpStep): void {
  const type = typeof body === "string" ? "text/plain" : "application/json";
  response.setHeader("content-type", type).writeHead(status, headers).end(asText(body));
}

function openStream(response: ServerResponse): (event: unknown) => void {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  return (event) => {
    const name = (event as { type?: string } | null)?.type;
    response.write(`${name ? `event: ${name}\n` : ""}data: ${asText(event)}\n\n`);
  };
}

const freshId = (prefix: string): string => `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 20)}`;

async function speak(step: ReplyStep, request: SeenRequest, response: ServerResponse): Promise<void> {
  const speaker = speakers[request.api](openStream(response), freshId("reply"), request.body.model);
  let bytes = 0;
  for (const kind of ["reasoning", "text"] as const) {
    const pieces = step[kind] ?? [];
    for await (const piece of typeof pieces === "string" ? [pieces] : pieces) {
      if (response.destroyed) return;
      bytes += Buffer.byteLength(piece);
      speaker.say(kind, piece);
    }
  }
  await step.hold;
  for (const { name, input } of step.calls ?? []) {
    const json = asText(input);
    const middle = json.length >> 1;
    bytes += Buffer.byteLength(json);
    speaker.call({ id: freshId("call"), name, pieces: [json.slice(0, middle), json.slice(middle)] });
  }
  if (step.cut) {
    response.write(": cut\n\n", () => response.destroy());
    return;
  }
  const counted = { input: tokens(Buffer.byteLength(asText(request.body))), output: tokens(bytes) };
  speaker.end({
    reason: step.finish ?? (step.calls?.length ? "calls" : "stop"),
    usage: step.usage === undefined ? counted : step.usage,
  });
  response.end();
}

export async function play(step: Step, request: SeenRequest, response: ServerResponse): Promise<void> {
  if (typeof step === "function") return play(await step(request), request, response);
  if (typeof step === "string") return speak({ text: step }, request, response);
  if ("status" in step) return answer(response, step);
  if (!("raw" in step)) return speak(step, request, response);
  step.raw.forEach(openStream(response));
  response.end();
}
