import { EventEmitter, once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Api } from "@wavedeck/protocol";
import { pairingFault, readHistory } from "./scripted-model/history.ts";
import { answer, play } from "./scripted-model/play.ts";
import type { SeenRequest, Step } from "./scripted-model/steps.ts";

export type { ReplyStep, SeenRequest, Step } from "./scripted-model/steps.ts";

export interface ScriptedModelOptions {
  models?: string[];
  /** When set, a request without this key gets a 401. */
  apiKey?: string;
  port?: number;
}

export interface ScriptedModel {
  /** The base address, ending in `/v1`. */
  url: string;
  /** Queues steps, one per request. */
  script(...steps: Step[]): void;
  /** Sets the answer for when the queue is empty. */
  otherwise(step: Step): void;
  requests: SeenRequest[];
  /** Resolves when the request with this index has arrived. */
  request(index: number): Promise<SeenRequest>;
  close(): Promise<void>;
}

const routes: Record<string, Api> = {
  "POST /v1/chat/completions": "openai-chat",
  "POST /v1/responses": "openai-responses",
  "POST /v1/messages": "anthropic",
};

const refuse = (response: ServerResponse, status: number, message: string): void =>
  answer(response, { status, body: { error: { type: "invalid_request_error", message } } });

/** A model server on loopback that speaks all three wire formats and says what it is told to. */
export async function startScriptedModel(options: ScriptedModelOptions = {}): Promise<ScriptedModel> {
  const { models = ["scripted-1", "scripted-2"], apiKey, port = 0 } = options;
  const requests: SeenRequest[] = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  const queue: Step[] = [];
  let fallback: Step = "OK";

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { headers } = incoming;
    const route = `${incoming.method} ${incoming.url?.split("?")[0]}`;
    if (apiKey && headers.authorization !== `Bearer ${apiKey}` && headers["x-api-key"] !== apiKey) {
      return refuse(response, 401, "The API key is not valid.");
    }
    if (route === "GET /v1/models") {
      return answer(response, { status: 200, body: { data: models.map((id) => ({ id, object: "model" })) } });
    }
    const api = routes[route];
    if (!api) return refuse(response, 404, `There is no route ${route}.`);

    const body = (await json(incoming)) as Record<string, unknown>;
    const request: SeenRequest = { api, headers, body, at: Date.now(), messages: readHistory(api, body) };
    requests.push(request);
    arrivals.emit("request");
    const fault = pairingFault(request.messages);
    if (fault) return refuse(response, 400, fault);
    await play(queue.shift() ?? fallback, request, response);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 400, String(error));
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    script(...steps) {
      queue.push(...steps);
    },
    otherwise(step) {
      fallback = step;
    },
    async request(index) {
      for (;;) {
        const request = requests[index];
        if (request) return request;
        await once(arrivals, "request");
      }
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
