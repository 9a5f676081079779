import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { AGENTS_OWN_MODEL, agentProvider } from "@wavedeck/protocol";
import { builtAgent } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { Promises } from "./promises.ts";
import { allRows, checkRequests, lastWords, type Scenario } from "./trial.ts";
import { busyModel } from "./work.ts";

const KILLS_PER_SESSION = 5;
const GONE_WITHIN_MS = 30_000;
const hosted = { provider: agentProvider("self"), model: AGENTS_OWN_MODEL };

/** The hosted agents and all that they started, which alone have this home. */
function processesOf(home: string): { pid: number; parent: number }[] {
  return readdirSync("/proc").flatMap((name) => {
    try {
      if (!/^\d+$/.test(name) || !readFileSync(`/proc/${name}/environ`, "utf8").includes(`HOME=${home}\0`)) return [];
      const [, parent] = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${name}/status`, "utf8")) ?? [];
      return { pid: Number(name), parent: Number(parent) };
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  });
}

async function assertNoProcess(home: string): Promise<void> {
  const deadline = performance.now() + GONE_WITHIN_MS;
  while (processesOf(home).length > 0 && performance.now() < deadline) await sleep(25);
  assert.deepEqual(processesOf(home), [], "These processes are left.");
}

/** Our client hosts our server, which asks before edits and commands, and one of the two is killed. */
export const hostedKills: Scenario = async ({ box, model, dice, full }) => {
  if (process.platform !== "linux") return "skipped: only Linux shows the environment of a process";
  const home = join(box.root, "hosted-home");
  const env = { HOME: home, WAVE_BASE_URL: model.url, WAVE_MODEL: "scripted-1", WAVE_DISABLE_AUTO_MEMORY: "1" };
  box.writeSettings({ agents: { self: { command: process.execPath, args: [builtAgent, "acp"], env } } });
  const promises = new Promises("USER_A", dice, ["disconnected", "tooLarge"]);
  const kills = { us: 0, it: 0, asking: 0 };
  let agent = box.stdio();

  async function restart(signal: NodeJS.Signals): Promise<void> {
    await agent.kill(signal);
    await assertNoProcess(home);
    agent = box.stdio();
  }

  async function workUntilKilled(sessionId: string): Promise<void> {
    const { client } = agent;
    const chat = await Watcher.attach(client, sessionId);
    model.otherwise(busyModel(dice));
    await promises.send(client, sessionId);
    const sent = promises.messages.get(sessionId)?.at(-1);
    await chat.until(() => chat.state.activity === "working" || chat.items.some(({ id }) => id === sent));
    // Most of a slow machine's kills would otherwise hit the start.
    if (dice.below(4) > 0) await chat.until(() => chat.state.asks[0] ?? chat.state.activity === "idle");
    for (let steps = dice.below(12); steps > 0; steps--, await sleep(dice.below(80))) {
      const [ask] = chat.state.asks;
      const answer = { type: dice.below(5) > 0 ? "once" : "refuse" } as const;
      // The view may be behind, and answer a question twice.
      if (ask) await client.request("session/answer", { sessionId, askId: ask.id, answer }).catch(() => {});
      if (dice.below(4) === 0) await promises.send(client, sessionId);
    }
    if (chat.state.asks.length > 0) kills.asking++;
    const child = processesOf(home).find(({ parent }) => parent === agent.process.pid);
    if (child && dice.below(2) === 0) {
      kills.it++;
      const [open] = chat.state.asks;
      process.kill(child.pid, "SIGKILL");
      // The turn must end by itself, though a queued message may have begun another.
      await chat.until(() => chat.state.activity === "idle" || chat.state.asks.some(({ id }) => id !== open?.id));
      await client.request("session/stop", { sessionId });
      if (dice.below(2) === 0) return;
    } else kills.us++;
    await restart("SIGKILL");
  }

  async function assertGoesOn(sessionId: string): Promise<void> {
    const { client } = agent;
    await promises.check(client, () => ({}), [sessionId]);
    model.otherwise("Resumed.");
    await (await Watcher.attach(client, sessionId)).turn("Go on");
    const rows = await allRows(client, sessionId);
    assert.equal(lastWords(rows), "Resumed.");
    const unfinished = rows.filter((row) => row.type === "tool" && /pending|waiting|running/.test(row.status));
    assert.deepEqual(unfinished, []);
    const told = JSON.stringify(model.requests.at(-1)?.messages);
    for (const id of promises.messages.get(sessionId) ?? []) assert.ok(told.includes(id), `The agent lacks ${id}.`);
    checkRequests(model);
  }

  for (let session = 0; session < (full ? 40 : 1); session++) {
    const { sessionId } = await agent.client.request("session/create", { cwd: box.project, model: hosted });
    for (let round = 0; round < KILLS_PER_SESSION; round++) await workUntilKilled(sessionId);
    await assertGoesOn(sessionId);
    // The session's idle agent would otherwise be taken for the next one's.
    await restart("SIGTERM");
  }
  return `${kills.us} kills of Wavedeck and ${kills.it} of the hosted agent, ${kills.asking} during an approval; all ${promises.acknowledged} messages are there and reach the agent, and no process is left`;
};
