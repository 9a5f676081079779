import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { type Fetch, fetchWith } from "../../models/http/fetch.ts";
import type { Env } from "../../settings/types.ts";
import type { Remote } from "./launch.ts";
import { MESSAGE_MIB } from "./stdio.ts";
import type { Tokens } from "./tokens.ts";

/** The client holds a whole message in memory. In a stream of events, an empty line ends one. */
function bounded(send: Fetch): Fetch {
  return async (url, init) => {
    const response = await send(url, init);
    const ofEvents = response.headers.get("content-type")?.includes("text/event-stream");
    let size = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        size = ofEvents && /\n\r?\n/.test(Buffer.from(chunk).toString("latin1")) ? 0 : size + chunk.length;
        if (size > MESSAGE_MIB * 1024 * 1024) throw new Error(`It sent a message of more than ${MESSAGE_MIB} MiB.`);
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter), response);
  };
}

/** Headers and tokens stay with the server's origin, as these transports follow no redirect that leaves it. */
export function httpTransport({ type, url, headers }: Remote, env: Env, authProvider?: Tokens): Transport {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) throw new Error('Its "url" is not an http or https address.');
  if (new URL(url).username) throw new Error('Its "url" holds a login. Put that in an Authorization header.');
  const options = { fetch: bounded(fetchWith(env)), requestInit: { headers }, authProvider };
  return new (type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}
