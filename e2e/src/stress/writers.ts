import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@wavedeck/protocol";
import type { Sandbox } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { Promises } from "./promises.ts";
import { checkRequests, lastWords, type Scenario, type Trial } from "./trial.ts";
import { busyModel } from "./work.ts";

const KILLS_PER_SESSION = 10;

const settingsOf = (box: Sandbox) => () => JSON.parse(readFileSync(box.userSettings, "utf8"));

async function newSession({ box }: Trial, client: Client, promises: Promises): Promise<string> {
  const { sessionId } = await client.request("session/create", { cwd: box.project, mode: "bypassPermissions" });
  await promises.send(client, sessionId);
  return sessionId;
}

async function assertResumes({ model }: Trial, client: Client, sessionIds: Iterable<string>): Promise<void> {
  model.otherwise("Resumed.");
  for (const sessionId of sessionIds) {
    const chat = await Watcher.attach(client, sessionId);
    await chat.turn("Go on");
    assert.equal(lastWords(chat.items), "Resumed.");
    checkRequests(model);
  }
}

export const kills: Scenario = async (trial) => {
  const { box, model, dice, full } = trial;
  const count = full ? 500 : 8;
  const promises = new Promises("USER_A", dice, ["disconnected", "tooLarge"]);
  model.otherwise(busyModel(dice));
  let sessions: string[] = [];
  for (let round = 0; round < count; round++) {
    const agent = box.stdio();
    const { client } = agent;
    await promises.check(client, settingsOf(box), sessions);
    if (round % KILLS_PER_SESSION === 0)
      sessions = await Promise.all([1, 2, 3].map(() => newSession(trial, client, promises)));
    let alive = true;
    const repeat = async (step: () => Promise<void>): Promise<void> => {
      for (; alive; await sleep(dice.below(60))) await step();
    };
    const killed = sleep(dice.below(400)).then(() => {
      alive = false;
      return agent.kill("SIGKILL");
    });
    await Promise.all([
      killed,
      repeat(() => promises.configure(client)),
      ...sessions.flatMap((id) => [repeat(() => promises.send(client, id)), repeat(() => promises.rename(client, id))]),
    ]);
    checkRequests(model);
  }
  const { client } = box.stdio();
  await promises.check(client, settingsOf(box));
  await assertResumes(trial, client, promises.messages.keys());
  return `${count} kills; all ${promises.acknowledged} acknowledged writes are there, and ${promises.messages.size} sessions resume`;
};

export const twoAgents: Scenario = async (trial) => {
  const { box, model, dice, full } = trial;
  model.otherwise(busyModel(dice));
  const user = (name: string) => ({ agent: box.stdio(), promises: new Promises(name, dice, ["locked", "tooLarge"]) });
  const users = [user("USER_A"), user("USER_B")];
  const sessions = await Promise.all(users.map(({ agent, promises }) => newSession(trial, agent.client, promises)));
  await Promise.all(
    users.map(async ({ agent: { client }, promises }, index) => {
      for (let round = 0; round < (full ? 300 : 10); round++) {
        const sessionId = dice.pick(sessions);
        await promises.send(client, sessionId);
        await promises.configure(client);
        // Of two titles, either could be the last.
        if (index === 0) await promises.rename(client, sessionId);
        await sleep(dice.below(50));
        if (dice.below(2) === 0) await client.request("session/stop", { sessionId });
      }
    }),
  );
  await Promise.all(users.map(({ agent }) => agent.kill()));
  const { client } = box.stdio();
  for (const { promises } of users) await promises.check(client, settingsOf(box));
  await assertResumes(trial, client, sessions);
  return `all ${users.reduce((sum, { promises }) => sum + promises.acknowledged, 0)} acknowledged writes are there`;
};
