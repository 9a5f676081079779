// Prints the figures of docs/performance.md. `npm run bench -- streaming oneTurn` runs only those suites.
import { availableParallelism, cpus } from "node:os";
import { Sandbox } from "../harness.ts";
import { isolateNetwork } from "../isolate.ts";
import { startScriptedModel } from "../scripted-model.ts";
import "../install-chromium.ts";
import { manySessions, oneTurn, startUp, streaming } from "./agent.ts";
import { checkpoints } from "./checkpoints.ts";
import { history, historyTenfold } from "./history.ts";
import { figure, type Suite } from "./measure.ts";
import { installPeers, peersIn } from "./peers.ts";
import { warmHost } from "./remote.ts";
import { sessionTree, switching } from "./sessions.ts";
import { firstLoad, longTranscripts, streamingInView } from "./webview.ts";

const suites: Record<string, Suite> = {
  startUp,
  oneTurn,
  manySessions,
  streaming,
  streamingInView,
  firstLoad,
  longTranscripts,
  sessionTree,
  switching,
  checkpoints,
  history,
  historyTenfold,
  warmHost,
};
const named = process.argv.slice(2);
const unknown = named.filter((name) => !(name in suites));
if (unknown.length > 0) throw new Error(`No suite is called ${unknown}. There are: ${Object.keys(suites).join(", ")}.`);

const chosen = Object.entries(suites).filter(([name]) => named.length === 0 || named.includes(name));
const confined = chosen.filter(([, suite]) => suite !== warmHost);

async function print(suite: Suite, isolated: boolean): Promise<void> {
  const [model, box] = [await startScriptedModel(), new Sandbox()];
  box.connect(model);
  try {
    const rows = await suite({ box, model, peers: isolated ? peersIn(box, model.url) : undefined });
    for (const { work, unit, ours, goal, beside } of rows) {
      console.log(
        `| ${work} | ${figure(ours)} ${unit} | ≤ ${figure(goal)} | ${beside} | ${ours <= goal ? "met" : "missed"} |`,
      );
    }
  } finally {
    await box.dispose();
    await model.close();
  }
}

// Isolating runs this script again, in a namespace where sshd cannot start. So this part comes first, and once.
if (!process.env.BENCH_BEGUN) {
  process.env.BENCH_BEGUN = "1";
  if (process.platform === "linux" && confined.length > 0) installPeers();
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}\n`);
  console.log("| Work | Wavedeck | Goal | Beside | |\n|---|---|---|---|---|");
  if (chosen.length > confined.length) await print(warmHost, false);
}
const isolated = confined.length > 0 && isolateNetwork();
for (const [, suite] of confined) await print(suite, isolated);
