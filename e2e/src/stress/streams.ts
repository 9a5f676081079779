import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { apis } from "@wavedeck/protocol";
import { never } from "../scripted-model/pauses.ts";
import { speakers } from "../scripted-model/speakers.ts";
import type { SeenRequest, Step } from "../scripted-model.ts";
import { Watcher } from "../watcher.ts";
import { mutateText } from "./mutate.ts";
import { checkRequests, type Dice, lastWords, type Scenario } from "./trial.ts";

/** The events of a good reply with a call, in the request's format. */
function eventsOf({ api, body }: SeenRequest, id: string): unknown[] {
  const events: unknown[] = [];
  const speaker = speakers[api]((event) => void events.push(event), `reply_${id}`, body.model);
  for (const piece of ["Some ", "words. "]) speaker.say("text", piece);
  speaker.call({ id: `call_${id}`, name: "Glob", pieces: ['{"patt', 'ern":"*"}'] });
  speaker.end({ reason: "calls", usage: { input: 10, output: 10 } });
  return events;
}

function misbehaviour(dice: Dice): Step {
  const spoiled =
    (spoil: (events: unknown[]) => unknown[]): Step =>
    (request) => ({ raw: spoil(eventsOf(request, `${dice.below(3)}`)) });
  const text = (event: unknown): string => (typeof event === "string" ? event : JSON.stringify(event));
  return dice.pick<Step>([
    { text: "Stalled", hold: never },
    { text: "Cut", calls: [{ name: "Glob", input: '{"pat' }], cut: true },
    { status: dice.pick([200, 204, 302, 400, 429, 500, 503]), body: dice.pick(["<html>", "", { error: null }, []]) },
    spoiled((events) => events.slice(0, dice.below(events.length))),
    spoiled((events) => events.flatMap((event) => (dice.below(2) ? [event, event] : [event]))),
    spoiled((events) => [...events, ...events]),
    spoiled((events) => events.filter(() => dice.below(4) > 0)),
    spoiled((events) => events.map((event) => (dice.below(3) ? event : mutateText(text(event), dice)))),
  ]);
}

export const badModel: Scenario = async ({ box, model, dice, full }) => {
  const { client } = box.stdio();
  const rounds = full ? 200 : 8;
  for (const api of apis) {
    const provider = { id: api, name: api, api, baseURL: model.url };
    await client.request("provider/save", { provider, models: [{ id: "scripted-1" }], model: "scripted-1" });
    const chat = await Watcher.create(client, { cwd: box.project, model: { provider: api, model: "scripted-1" } });
    for (let round = 0; round < rounds; round++) {
      const step = misbehaviour(dice);
      model.script(step);
      const turn = chat.turn("Try");
      const stalls = typeof step === "object" && "hold" in step;
      await Promise.race([turn, chat.until(() => chat.state.retry || (stalls && lastWords(chat.items) === "Stalled"))]);
      await client.request("session/stop", { sessionId: chat.sessionId });
      await turn;
      assert.notEqual(lastWords(chat.items), "notice: internal", JSON.stringify(chat.items.at(-1)));
      await chat.turn("Again");
      assert.equal(lastWords(chat.items), "OK");
      checkRequests(model);
    }
  }
  return `${rounds * apis.length} bad replies in ${apis.length} formats; after each, the next turn works`;
};

export const stalledView: Scenario = async ({ box, model, full }) => {
  const agent = box.stdio();
  const chat = await Watcher.create(agent.client, { cwd: box.project, mode: "bypassPermissions" });
  const megabytes = full ? 200 : 10;
  const command = `yes 'a line of output' | head -c ${megabytes}000000`;
  const sent = Promise.withResolvers<void>();
  const words = Array.from({ length: 5000 }, (_, number) => `${number} `);
  model.script({ hold: sent.promise, calls: [{ name: "Bash", input: { command } }] }, { text: words });
  await chat.send("Flood");
  agent.process.stdout.pause();
  sent.resolve();
  while (!readFileSync(box.transcriptPath(chat.sessionId), "utf8").includes("4999 ")) await sleep(20);
  let backlog = 0;
  agent.process.stdout.on("data", (chunk: Buffer) => {
    backlog += chunk.length;
  });
  agent.process.stdout.resume();
  await chat.until(() => chat.state.activity === "idle" && lastWords(chat.items) === words.join(""));
  assert.ok(backlog < 6e6, `The backlog had ${backlog} bytes.`);
  return `the turn ends unread after ${megabytes} MB of output, and the view catches up with ${Math.round(backlog / 1000)} kB`;
};
