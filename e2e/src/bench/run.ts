// Runs one suite at one size, and prints its rows.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../harness.ts";
import { isolateNetwork } from "../isolate.ts";
import { startScriptedModel } from "../scripted-model.ts";
import { installPeers, peersIn } from "./peers.ts";
import { tableRow } from "./report.ts";
import { runs, withPeers } from "./suites.ts";

const TIMEOUT_MINUTES = 10;

const run = runs.find(({ label }) => label === process.argv[2]);
if (!run) throw new Error("Start main.ts, which lists the suites.");
const { suite, size, scale } = run;

const wantsPeers = withPeers.includes(suite) && process.platform === "linux";
if (wantsPeers) installPeers();
const isolated = wantsPeers && isolateNetwork();

const [model, box] = [await startScriptedModel(), new Sandbox()];
box.connect(model);
try {
  const rows = await Promise.race([
    suite({ box, model, peers: isolated ? peersIn(box, model.url) : undefined, size, scale }),
    once(process, "uncaughtException").then(([error]) => Promise.reject(error)),
    once(process, "SIGINT").then(() => Promise.reject(new Error("It was interrupted."))),
    sleep(TIMEOUT_MINUTES * 60_000).then(() => Promise.reject(new Error(`It took over ${TIMEOUT_MINUTES} minutes.`))),
  ]);
  for (const row of rows) console.log(tableRow(row));
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
await box.dispose();
process.exit();
