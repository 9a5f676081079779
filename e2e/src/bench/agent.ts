import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { finished, type Running } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { cpuMs, figure, medians, type Row, residentMiB, type Suite, timed } from "./measure.ts";
import { longReply } from "./stream.ts";

const EMPTY_NODE = ["-e", 'process.stdin.on("data", () => process.stdout.write("ready"))'];
const hello = (params: object): string => JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
const OUR_HELLO = `Content-Length: ${hello({}).length}\r\n\r\n${hello({})}`;
const CODEX_HELLO = `${hello({ clientInfo: { name: "bench", version: "1" } })}\n`;

async function firstReply(start: () => Running, request: string): Promise<{ ms: number; MiB: number }> {
  const began = performance.now();
  const running = start();
  running.process.stdin.write(request);
  await once(running.process.stdout, "data");
  const result = { ms: performance.now() - began, MiB: residentMiB(running) };
  await running.kill("SIGKILL");
  return result;
}

export const startUp: Suite = async ({ box, peers }) => {
  const measure = (key: "ms" | "MiB", rounds: number) =>
    medians(
      {
        ours: async () => (await firstReply(() => box.start(["stdio"]), OUR_HELLO))[key],
        node: async () => (await firstReply(() => box.spawn(process.execPath, EMPTY_NODE), "?"))[key],
        codex: async () => (peers ? (await firstReply(() => peers.codex("app-server"), CODEX_HELLO))[key] : Number.NaN),
      },
      rounds,
    );
  const [time, memory] = [await measure("ms", 21), await measure("MiB", 3)];
  const beside = ({ node, codex }: typeof time): string =>
    `empty Node ${figure(node)}${peers ? `, Codex ${figure(codex)}` : ""}`;
  return [
    { work: "Spawn to first RPC reply", unit: "ms", ours: time.ours, goal: 2 * time.node, beside: beside(time) },
    { work: "Memory, idle", unit: "MiB", ours: memory.ours, goal: 58, beside: beside(memory) },
  ];
};

export const oneTurn: Suite = async ({ box, model, peers }) => {
  model.otherwise("The scripted answer.");
  const whole = (start: () => Running) => (): Promise<number> =>
    timed(async () => {
      const running = start();
      running.process.stdin.end();
      const { stdout, stderr } = await finished(running);
      if (!stdout.includes("The scripted answer.")) throw new Error(`The turn failed: ${stdout}${stderr}`);
    });
  const { ours, codex, claude } = await medians({
    ours: whole(() => box.start(["run", "Hello"])),
    // Without a network namespace the peers do not run, and figures stated for a like machine stand in.
    codex: peers ? whole(() => peers.codex("exec", "--skip-git-repo-check", "Hello")) : async () => 335,
    claude: peers ? whole(() => peers.claude("-p", "Hello")) : async () => 395,
  });
  const [request] = model.requests;
  const preamble = Buffer.byteLength(request?.messages[0]?.text + JSON.stringify(request?.body.tools)) / 4;
  const beside = `Codex ${figure(codex)}, Claude Code ${figure(claude)}${peers ? "" : " (stated)"}`;
  return [
    { work: "One `run` turn, whole process", unit: "ms", ours, goal: Math.min(codex, claude) / 2, beside },
    {
      work: "System prompt and tool schemas",
      unit: "tokens",
      ours: preamble,
      goal: 4000,
      beside: "Wave 16,900 (stated)",
    },
  ];
};

export const manySessions: Suite = async ({ box, model }) => {
  let memory = 0;
  const { ours } = await medians(
    {
      async ours() {
        const agent = box.stdio();
        const chats = await Promise.all(
          Array.from({ length: 20 }, () => Watcher.create(agent.client, { cwd: box.project })),
        );
        // Nobody types a message in the moment in which a session opens.
        await sleep(500);
        const start = Date.now();
        await Promise.all(chats.map((chat) => chat.turn("Hello")));
        memory = Math.max(memory, residentMiB(agent));
        await agent.kill();
        return (model.requests.at(-1)?.at ?? Number.NaN) - start;
      },
    },
    5,
  );
  return [
    { work: "20 sessions send at once: last request out", unit: "ms", ours, goal: 100, beside: "Wave 19,000 (stated)" },
    { work: "Memory, 20 sessions", unit: "MiB", ours: memory, goal: 80, beside: "Wave 134 (stated)" },
  ];
};

export const streaming: Suite = async ({ box, model }): Promise<Row[]> => {
  const agent = box.stdio();
  const chat = await Watcher.create(agent.client, { cwd: box.project });
  await chat.turn("Hello");
  let bytes = 0;
  agent.process.stdout.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
  });
  model.script({ text: longReply() });
  const before = cpuMs(agent);
  await chat.turn("Say a lot");
  return [
    {
      work: "5,000 deltas: agent CPU",
      unit: "ms",
      ours: cpuMs(agent) - before,
      goal: 435,
      beside: "Wave 870 (stated)",
    },
    {
      work: "5,000 deltas: sent to the view",
      unit: "kB",
      ours: bytes / 1000,
      goal: 150,
      beside: "the text 25, Wave 951 (stated)",
    },
  ];
};
