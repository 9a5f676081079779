import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { quantile, residentMiB } from "../bench/measure.ts";
import type { Running } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { checkRequests, lastWords, type Scenario } from "./trial.ts";
import { busyModel } from "./work.ts";

const SESSIONS = 50;
const FULL_MS = 15 * 60_000;
const CLEAR_AFTER_TURNS = 10;

/** What the agent holds, and by how much each may differ between quiet moments. */
const LEEWAY = { MiB: 30, handles: 10, watches: 2, children: 2 };
type Holdings = typeof LEEWAY;

function holdings(agent: Running): Holdings {
  const proc = `/proc/${agent.process.pid}`;
  const read = (path: string): string => {
    try {
      return readFileSync(`${proc}/${path}`, "utf8");
    } catch {
      return "";
    }
  };
  const handles = readdirSync(`${proc}/fd`);
  return {
    MiB: Math.round(residentMiB(agent)),
    handles: handles.length,
    watches: handles.flatMap((handle) => read(`fdinfo/${handle}`).match(/^inotify /gm) ?? []).length,
    children: read(`task/${agent.process.pid}/children`).match(/\d+/g)?.length ?? 0,
  };
}

export const soak: Scenario = async ({ box, model, dice, full }) => {
  if (process.platform !== "linux") return "skipped: it reads /proc";
  model.otherwise(busyModel(dice));
  const agent = box.stdio();
  const open = () => Watcher.create(agent.client, { cwd: box.project, mode: "bypassPermissions" });
  const chats = await Promise.all(Array.from({ length: full ? SESSIONS : 5 }, open));
  await agent.client.request("session/list", {});
  await agent.client.request("settings/get", { cwd: box.project });
  const samples: Holdings[] = [];
  for (const end = Date.now() + FULL_MS; full ? Date.now() < end : samples.length < 8;) {
    await Promise.all(
      chats.map(async (chat) => {
        if (full) await sleep(dice.below(5000));
        await chat.turn("Work");
        assert.equal(lastWords(chat.items), "Done.");
        if (samples.length % CLEAR_AFTER_TURNS === 0) await chat.turn("/clear");
        chat.items.length = 0;
      }),
    );
    samples.push(holdings(agent));
    checkRequests(model);
  }
  const quarter = samples.length >> 2;
  const figures = (Object.keys(LEEWAY) as (keyof Holdings)[]).map((name) => {
    const median = (part: Holdings[]): number =>
      quantile(
        part.map((sample) => sample[name]),
        0.5,
      );
    const [early, late] = [median(samples.slice(quarter, 2 * quarter)), median(samples.slice(-quarter))];
    // A short run ends while the heap still grows to its working size.
    if (full || name !== "MiB") assert.ok(late <= early + LEEWAY[name], `${name} went from ${early} to ${late}.`);
    return `${name} ${early} → ${late}`;
  });
  return `${samples.length * chats.length} turns in ${chats.length} sessions; second to last quarter: ${figures.join(", ")}`;
};
