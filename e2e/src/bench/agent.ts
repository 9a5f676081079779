import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { finished, type Running } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { bareAgent, emptyNode } from "./floors.ts";
import { cpuMs, medians, residentMiB, type Suite, timed } from "./measure.ts";
import { wave } from "./peers.ts";
import { figure, measured, stated } from "./report.ts";
import { DELTA_LENGTH, longReply } from "./stream.ts";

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
        node: async () => (await firstReply(() => emptyNode(box), "?"))[key],
        codex: async () => (peers ? (await firstReply(() => peers.codex("app-server"), CODEX_HELLO))[key] : Number.NaN),
      },
      rounds,
    );
  const [time, memory] = [await measure("ms", 21), await measure("MiB", 3)];
  const beside = ({ ours, node, codex }: typeof time, statedCodex: number) => ({
    ours,
    peer: peers ? measured("Codex", codex) : stated("Codex", statedCodex),
    floor: measured("empty Node", node),
  });
  return [
    { work: "Spawn to first RPC reply", unit: "ms", ...beside(time, 58), goal: 2 * time.node },
    { work: "Memory, idle", unit: "MiB", ...beside(memory, 80), goal: 58 },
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
  const { ours, node, codex, claude } = await medians({
    ours: whole(() => box.start(["run", "Hello"], { WAVE_DISABLE_AUTO_MEMORY: undefined })),
    node: () => timed(() => finished(box.spawn(process.execPath, ["-e", "0"]))),
    // Without a network namespace the peers do not run, and figures stated for a like machine stand in.
    codex: peers ? whole(() => peers.codex("exec", "--skip-git-repo-check", "Hello")) : async () => 335,
    claude: peers ? whole(() => peers.claude("-p", "Hello")) : async () => 395,
  });
  const [request] = model.requests;
  const preamble = Buffer.byteLength(request?.messages[0]?.text + JSON.stringify(request?.body.tools)) / 4;
  const peer = { ...(codex < claude ? measured("Codex", codex) : measured("Claude Code", claude)), stated: !peers };
  const floor = measured("empty Node", node);
  return [
    { work: "One `run` turn, whole process", unit: "ms", ours, peer, floor, goal: peer.value / 2 },
    {
      work: "System prompt and tool schemas",
      unit: "tokens",
      ours: preamble,
      peer: stated("Wave", 16_900),
      goal: 4000,
    },
  ];
};

export const manySessions: Suite = async ({ box, model, size, scale }) => {
  const memory = { ours: 0, bare: 0 };
  const lastRequestOut = async (name: keyof typeof memory, agent: Running, send: () => Promise<unknown>) => {
    // Nobody types a message in the moment in which a session opens.
    await sleep(500);
    const start = Date.now();
    await send();
    // What a first message sets off in the background counts too.
    await sleep(300);
    memory[name] = Math.max(memory[name], residentMiB(agent));
    await agent.kill();
    return (model.requests.at(-1)?.at ?? Number.NaN) - start;
  };
  const { ours, bare } = await medians(
    {
      async ours() {
        const agent = box.stdio();
        const open = (): Promise<Watcher> => Watcher.create(agent.client, { cwd: box.project });
        const chats = await Promise.all(Array.from({ length: size }, open));
        return lastRequestOut("ours", agent, () => Promise.all(chats.map((chat) => chat.turn("Hello"))));
      },
      bare() {
        const agent = bareAgent(box);
        return lastRequestOut("bare", agent, () => agent.turn("Hello", size));
      },
    },
    5,
  );
  return [
    {
      work: `${size} sessions send at once: last request out`,
      unit: "ms",
      ours,
      peer: wave(scale, 19_000),
      floor: measured("bare agent", bare),
      goal: 100 * scale,
    },
    {
      work: `Memory, ${size} sessions`,
      unit: "MiB",
      ours: memory.ours,
      peer: wave(scale, 134),
      floor: measured("bare agent", memory.bare),
      goal: scale === 1 ? 80 : 2 * memory.bare,
    },
  ];
};

export const streaming: Suite = async ({ box, model, size, scale }) => {
  const [agent, bare] = [box.stdio(), bareAgent(box)];
  const chat = await Watcher.create(agent.client, { cwd: box.project });
  await Promise.all([chat.turn("Hello"), bare.turn("Hello")]);
  let bytes = 0;
  agent.process.stdout.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
  });
  model.otherwise(() => ({ text: longReply(size) }));
  const before = { ours: cpuMs(agent), bare: cpuMs(bare) };
  await Promise.all([chat.turn("Say a lot"), bare.turn("Say a lot")]);
  return [
    {
      work: `${figure(size)} deltas: agent CPU`,
      unit: "ms",
      ours: cpuMs(agent) - before.ours,
      peer: wave(scale, 870),
      floor: measured("bare agent", cpuMs(bare) - before.bare),
      goal: 435 * scale,
    },
    {
      work: `${figure(size)} deltas: sent to the view`,
      unit: "kB",
      ours: bytes / 1000,
      peer: wave(scale, 951),
      floor: measured("the text", (size * DELTA_LENGTH) / 1000),
      goal: 150 * scale,
    },
  ];
};
