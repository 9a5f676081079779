import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox } from "../harness.ts";
import { MODEL } from "./install.ts";

export const WINDOW = 4096;

export interface LlamaServer {
  url: string;
  version: string;
  /** How many requests it has taken up, refused ones included. */
  taken(): number;
  /** Resolves when it is generating nothing. */
  idle(): Promise<void>;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Runs until the sandbox is disposed of, with nothing in its environment but the scratch home. */
export async function startLlama(sandbox: Sandbox, program: string, model: string): Promise<LlamaServer> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const settings = {
    model,
    alias: MODEL,
    host: "127.0.0.1",
    port,
    "ctx-size": WINDOW,
    parallel: 1,
    threads: 1,
    temp: 0,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = sandbox.spawn("env", ["-i", `HOME=${sandbox.home}`, program, ...flags]).process;
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (piece) => (log += piece));

  async function poll<T>(path: string, isReady: (answer: T) => boolean): Promise<T> {
    while (server.exitCode === null && server.signalCode === null) {
      const response = await fetch(origin + path).catch(() => undefined);
      const answer = (await response?.json()) as T;
      if (response?.ok && isReady(answer)) return answer;
      await sleep(100);
    }
    throw new Error(`llama-server ended:\n${log.slice(-2000)}`);
  }

  const { build_info } = await poll<{ build_info: string }>("/props", () => true);
  return {
    url: `${origin}/v1`,
    version: build_info,
    taken: () => log.match(/processing task/g)?.length ?? 0,
    idle: async () => void (await poll<{ is_processing: boolean }[]>("/slots", ([slot]) => !slot?.is_processing)),
  };
}
