import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { text } from "node:stream/consumers";

/** The scripted model does not speak Gemini's format. This says one thing in it, to whatever is asked. */
export async function startGeminiFront(reply: string): Promise<Server> {
  const server = createServer(async (request, response) => {
    await text(request);
    const body = JSON.stringify({
      candidates: [{ content: { role: "model", parts: [{ text: reply }] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    });
    const streams = request.url?.includes("alt=sse");
    response.writeHead(200, { "content-type": streams ? "text/event-stream" : "application/json" });
    response.end(streams ? `data: ${body}\n\n` : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
