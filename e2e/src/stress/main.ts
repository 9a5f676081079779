// Puts the built agent through faults. `SEED=7 npm run stress -- kills soak` runs only those, with other choices.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { repositoryRoot } from "../harness.ts";
import { isolateNetwork } from "../isolate.ts";
import { scenarios } from "./scenarios.ts";
import { runScenario, type Scenario } from "./trial.ts";

const GIVE_UP_MS = 25 * 60_000;
const RESEEDINGS = 20;
const seed = process.env.SEED ?? "2027";

/** The history readers and the shell judge are reached through their own property tests, with many more seeds. */
const properties: Scenario = async ({ dice }) => {
  const vitest = join(repositoryRoot, "node_modules/vitest/vitest.mjs");
  const files = ["history/bad-input", "permissions/properties", "permissions/bash", "rpc/frames", "settings/file"];
  for (let round = 0; round < RESEEDINGS; round++) {
    const env = { ...process.env, SEED: String(dice.below(1e9)) };
    execFileSync(process.execPath, [vitest, "run", ...files], { cwd: join(repositoryRoot, "agent"), env });
  }
  return `${files.join(", ")} hold under ${RESEEDINGS} more seeds`;
};

const all = { ...scenarios, properties };
const named = process.argv.slice(2);
const unknown = named.filter((name) => !(name in all));
if (unknown.length > 0) throw new Error(`No scenario is called ${unknown}. There are: ${Object.keys(all).join(", ")}.`);

isolateNetwork();
for (const [name, scenario] of Object.entries(all)) {
  if (named.length > 0 && !named.includes(name)) continue;
  const hung = setTimeout(() => {
    throw new Error(`${name} hangs with SEED=${seed}.`);
  }, GIVE_UP_MS);
  try {
    console.log(`${name}: ${await runScenario(scenario, seed, true)}`);
  } catch (error) {
    console.error(`${name} FAILED with SEED=${seed}:`, error);
    process.exitCode = 1;
  }
  clearTimeout(hung);
}
