import { randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  globSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Client, Params } from "@wavedeck/protocol";
import { ripgrepPath } from "../../../agent/src/system/ripgrep.ts";
import { finished, type Running, type Sandbox } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { type Bench, medians, type Suite, timed } from "./measure.ts";
import { type Peers, peersFolder } from "./peers.ts";
import { type Beside, figure, measured, type Row, stated } from "./report.ts";

const SESSIONS = 2000;
const PROMPT = "Why does the checkout fail?";
const RARE = "quokka";
/** In both programs' instructions to the model, and in no message. */
const BOILERPLATE = "repository";
/** For a model that it knows, Codex writes its full instructions and tools. */
const CODEX_MODEL = "gpt-6.3-astra";
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

/** Has each program write one real turn, and multiplies it. Past the first 2,000, Claude Code's files are hard links. */
async function fillHome(box: Sandbox, peers: Peers, count: number): Promise<void> {
  for (const running of [
    peers.claude("-p", PROMPT),
    peers.codex("exec", "--skip-git-repo-check", "--model", CODEX_MODEL, PROMPT),
  ]) {
    running.process.stdin.end();
    await finished(running);
  }
  for (const root of [".claude/projects", ".codex/sessions"].map((folder) => join(box.home, folder))) {
    const name = readdirSync(root, { recursive: true, encoding: "utf8" }).find((each) => each.endsWith(".jsonl"));
    if (!name) throw new Error(`Nothing was written to ${root}.`);
    const [original, id = ""] = [readFileSync(join(root, name), "utf8"), UUID.exec(basename(name))?.[0]];
    rmSync(join(root, name));
    const paths: string[] = [];
    for (let index = 0; index < count; index++) {
      const copyId = randomUUID();
      const path = join(root, name.replace(id, copyId));
      const twin = root.includes(".claude") && paths[index - SESSIONS];
      const prompt = index === SESSIONS / 2 ? `${PROMPT} ${RARE}` : PROMPT;
      mkdirSync(dirname(path), { recursive: true });
      if (twin) linkSync(twin, path);
      else writeFileSync(path, original.replaceAll(id, copyId).replaceAll(PROMPT, prompt));
      const written = new Date(Date.now() - (index % SESSIONS) * 60_000);
      utimesSync(path, written, written);
      paths.push(path);
    }
  }
}

/** From spawning the command to its end, less what the command takes with nothing to list. */
function ourList(box: Sandbox, source: string, count: number, cached: boolean): () => Promise<number> {
  return async () => {
    if (!cached) rmSync(join(box.home, ".wave/deck/history"), { recursive: true, force: true });
    let printed = "";
    const whole = await timed(async () => {
      printed = (await box.cli(["history", "list", "--source", source, "--json"])).stdout;
    });
    if (JSON.parse(printed).length !== count) throw new Error(`Not every session of ${source} was listed.`);
    return whole - (await timed(() => box.cli(["history", "list", "--source", "grok", "--json"])));
  };
}

async function sdkList(box: Sandbox): Promise<number> {
  const sdk = join(peersFolder, "node_modules/@anthropic-ai/claude-agent-sdk/sdk.mjs");
  const script = `const { listSessions } = await import(${JSON.stringify(sdk)}), start = performance.now();
    await listSessions(); console.log(performance.now() - start);`;
  return Number((await finished(box.spawn(process.execPath, ["--input-type=module", "-e", script]))).stdout);
}

/** Every page of `thread/list`, from the files or from Codex's database, after the handshake. */
async function codexList(server: Running, useStateDbOnly: boolean): Promise<number> {
  const lines = createInterface(server.process.stdout)[Symbol.asyncIterator]();
  const ask = async (method: string, params: object): Promise<{ nextCursor?: string }> => {
    server.process.stdin.write(`${JSON.stringify({ id: 1, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value ?? "");
      if (error) throw new Error(error.message);
      if (id === 1) return result;
    }
  };
  await ask("initialize", { clientInfo: { name: "bench", version: "1" } });
  const time = await timed(async () => {
    let cursor: string | undefined;
    do cursor = (await ask("thread/list", { cursor, limit: 100, sourceKinds: ["exec"], useStateDbOnly })).nextCursor;
    while (cursor);
  });
  await server.kill("SIGKILL");
  return time;
}

/** The least that a list takes: with no cache both ends of each file, and with one each file's size and time. */
function visitFiles(folder: string, visit: (path: string) => void): () => Promise<number> {
  const paths = globSync(join(folder, "**/*.jsonl"));
  return () => timed(async () => paths.forEach(visit));
}

const end = Buffer.alloc(64 * 1024);
function readEnds(path: string): void {
  const file = openSync(path, "r");
  for (const position of [0, Math.max(0, fstatSync(file).size - end.length)]) readSync(file, end, { position });
  closeSync(file);
}

async function listRows(box: Sandbox, peers: Peers, count: number): Promise<Row[]> {
  const n = figure(count);
  // For the larger history, figures stated for a like machine are scaled, which keeps the run short.
  const peerCodex = (fromDatabase: boolean, stated: number): (() => Promise<number>) =>
    count === SESSIONS
      ? () => codexList(peers.codex("app-server"), fromDatabase)
      : async () => (stated * count) / SESSIONS;
  const ms = await medians(
    {
      claude: ourList(box, "claude-code", count, false),
      sdk: () => sdkList(box),
      codex: ourList(box, "codex", count, false),
      cached: ourList(box, "codex", count, true),
      files: peerCodex(false, 1840),
      database: peerCodex(true, 170),
      claudeEnds: visitFiles(join(box.home, ".claude/projects"), readEnds),
      codexEnds: visitFiles(join(box.home, ".codex/sessions"), readEnds),
      stat: visitFiles(join(box.home, ".codex/sessions"), (path) => statSync(path)),
    },
    3,
  );
  const codex = (name: string, value: number): Beside => ({ name, value, stated: count !== SESSIONS });
  const row = (work: string, ours: number, peer: Beside, floor: Beside, share: number): Row => ({
    work,
    unit: "ms",
    ours,
    peer,
    floor,
    goal: peer.value * share,
  });
  const ends = (value: number): Beside => measured("both ends of each", value);
  return [
    row(
      `List ${n} Claude Code sessions, no cache`,
      ms.claude,
      measured("Claude's SDK", ms.sdk),
      ends(ms.claudeEnds),
      1 / 3,
    ),
    row(`List ${n} Codex sessions, no cache`, ms.codex, codex("Codex", ms.files), ends(ms.codexEnds), 1 / 3),
    row("The same, cached", ms.cached, codex("Codex's database", ms.database), measured("stat", ms.stat), 1 / 2),
  ];
}

async function firstHit(client: Client, params: Params<"history/search">): Promise<number> {
  const hit = new Promise((resolve) => client.on("history/hits", resolve));
  const start = performance.now();
  const [time] = await Promise.all([
    hit.then(() => performance.now() - start),
    client.request("history/search", params),
  ]);
  return time;
}

/** The longest wait for a piece of a reply that streams a piece every 5 ms, while `work` runs. */
async function longestGap({ box, model }: Bench, client: Client, work: () => Promise<unknown>): Promise<number> {
  let working = true;
  model.script({
    text: (async function* () {
      while (working) yield await new Promise<string>((resolve) => setTimeout(resolve, 5, "word "));
    })(),
  });
  const chat = await Watcher.create(client, { cwd: box.project });
  await chat.send("Go on");
  await chat.until(() => chat.items.some(({ type }) => type === "text"));
  let [last, longest] = [performance.now(), 0];
  const ended = chat.until(() => {
    if (working) [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    return chat.state.activity === "idle";
  });
  await work();
  working = false;
  await ended;
  return longest;
}

async function searchRows(bench: Bench, count: number): Promise<Row[]> {
  const { box } = bench;
  const { client } = box.stdio();
  const search = (query: string) => () => timed(() => client.request("history/search", { searchId: "bench", query }));
  const folders = [".claude/projects", ".codex/sessions"].map((folder) => join(box.home, folder));
  const ripgrep = () => timed(() => finished(box.spawn(ripgrepPath(), ["--ignore-case", "--count", RARE, ...folders])));
  const ms = await medians(
    {
      ripgrep,
      rare: search(RARE),
      boilerplate: search(BOILERPLATE),
      first: () => firstHit(client, { searchId: "bench", query: "checkout", limit: 50 }),
    },
    5,
  );
  const busy = await longestGap(bench, client, search(BOILERPLATE));
  const calm = await longestGap(bench, client, () => new Promise((resolve) => setTimeout(resolve, ms.boilerplate)));
  const floor = measured("ripgrep", ms.ripgrep);
  return [
    {
      work: `Search ${figure(2 * count)} sessions for a rare word`,
      unit: "ms",
      ours: ms.rare,
      peer: count === SESSIONS ? stated("parsing every line", 5000) : undefined,
      goal: 2 * ms.ripgrep,
      floor,
    },
    {
      work: "The same, a word in every file's boilerplate",
      unit: "ms",
      ours: ms.boilerplate,
      goal: 6 * ms.ripgrep,
      floor,
    },
    {
      work: "The same, first hit for a common word",
      unit: "ms",
      ours: ms.first,
      goal: (100 * count) / SESSIONS,
      floor,
    },
    {
      work: "Longest pause in a reply during a search",
      unit: "ms",
      ours: busy,
      goal: 2 * calm,
      floor: measured("no search", calm),
    },
  ];
}

export const history: Suite = async (bench) => {
  const { box, peers, size } = bench;
  if (!peers) throw new Error("The peers write this suite's files, and they run only in a Linux network namespace.");
  await fillHome(box, peers, size);
  return [...(await listRows(box, peers, size)), ...(await searchRows(bench, size))];
};
