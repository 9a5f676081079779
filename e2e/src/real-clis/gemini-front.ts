import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { json } from "node:stream/consumers";
import type { ReplyStep, SeenMessage, SeenRequest } from "../scripted-model/steps.ts";

export type Script = (request: Pick<SeenRequest, "body" | "messages">) => Pick<ReplyStep, "calls"> & { text?: string };

interface Content {
  role: string;
  parts: { text?: string; functionResponse?: unknown }[];
}

const messageOf = ({ role, parts }: Content): SeenMessage => ({
  role: role === "model" ? "assistant" : parts.some((part) => part.functionResponse) ? "tool" : "user",
  text: parts.map((part) => part.text ?? "").join("\n"),
});

/** The scripted model does not speak Gemini's format. This follows the same script in it. */
export async function startGeminiFront(script: Script): Promise<Server> {
  const server = createServer(async (request, response) => {
    const asked = (await json(request)) as { contents?: Content[] };
    const { text, calls } = script({ body: asked, messages: asked.contents?.map(messageOf) ?? [] });
    const parts = calls?.map(({ name, input }) => ({ functionCall: { name, args: input } })) ?? [{ text }];
    const body = JSON.stringify({
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    });
    const streams = request.url?.includes("alt=sse");
    response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
    response.end(streams ? `data: ${body}\n\n` : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
