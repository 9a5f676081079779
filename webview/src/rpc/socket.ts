import { type Link, UnverifiedAgent } from "./transport.ts";

const PROOF_TIMEOUT_MS = 10_000;

/** The transport of a plain browser: a WebSocket to the server that served the page. */
export async function openSocket(receive: (text: string) => void): Promise<Link> {
  const token = new URLSearchParams(location.search).get("token");
  if (!token || !(await serverKnows(token))) throw new UnverifiedAgent();

  const scheme = location.protocol === "https:" ? "wss" : "ws";
  const socket = new WebSocket(`${scheme}://${location.host}/rpc?${new URLSearchParams({ token })}`);
  socket.onmessage = (event: MessageEvent<string>) => receive(event.data);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onerror = reject;
  });
  return {
    send: (text) => socket.send(text),
    close: () => socket.close(),
    closed: new Promise((resolve) => socket.addEventListener("close", () => resolve())),
  };
}

/** Anyone can take the port while the agent is down, so the server proves that it has the token before it gets it. */
async function serverKnows(token: string): Promise<boolean> {
  const nonce = hex(crypto.getRandomValues(new Uint8Array(16)));
  const [response, expected] = await Promise.all([
    fetch(`./proof?nonce=${nonce}`, { cache: "no-store", signal: AbortSignal.timeout(PROOF_TIMEOUT_MS) }),
    sign(token, `${location.host}\n${nonce}`),
  ]);
  if (response.status >= 500) throw new Error("A proxy cannot reach the agent.");
  return (await response.text()).trim() === expected;
}

async function sign(secret: string, text: string): Promise<string> {
  const utf8 = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(secret), algorithm, false, ["sign"]);
  return hex(new Uint8Array(await crypto.subtle.sign(algorithm, key, utf8.encode(text))));
}

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
