// Checks the built agent against llama.cpp and a small real model, in each API style or in those that are named:
//   npm run test:llama -- [API...]
import { setTimeout as sleep } from "node:timers/promises";
import { type Api, apis } from "@wavedeck/protocol";
import { Sandbox } from "./harness.ts";
import { isolateNetwork } from "./isolate.ts";
import { type Check, checks } from "./llama/checks.ts";
import { installModel, installServer, MODEL } from "./llama/install.ts";
import { type LlamaServer, startLlama } from "./llama/server.ts";

const CHECK_LIMIT_MS = 10 * 60_000;

async function tooSlow(): Promise<never> {
  await sleep(CHECK_LIMIT_MS, undefined, { ref: false });
  throw new Error("It did not end.");
}

/** With an agent and a home of its own, which have learned nothing about the server. */
async function runCheck(check: Check, api: Api, llama: LlamaServer): Promise<string> {
  // A model this small may never stop by itself.
  const sandbox = new Sandbox({ WAVE_MAX_OUTPUT_TOKENS: "150" });
  try {
    const { client } = sandbox.stdio();
    await client.request("initialize", {});
    return await Promise.race([check({ api, client, llama, cwd: sandbox.project }), tooSlow()]);
  } finally {
    await sandbox.dispose();
  }
}

async function runChecks(program: string, model: string): Promise<number> {
  const named = apis.filter((api) => process.argv.includes(api));
  const sandbox = new Sandbox();
  let failures = 0;
  try {
    const llama = await startLlama(sandbox, program, model);
    console.log(`llama.cpp ${llama.version}, ${MODEL}`);
    for (const api of named.length > 0 ? named : apis) {
      for (const [name, check] of Object.entries(checks)) {
        try {
          console.log(`ok    ${api}, ${name}: ${await runCheck(check, api, llama)}`);
        } catch (error) {
          failures++;
          console.log(`FAIL  ${api}, ${name}: ${(error as Error).message}`);
        }
      }
    }
  } finally {
    await sandbox.dispose();
  }
  return failures > 0 ? 1 : 0;
}

const program = installServer();
const model = await installModel();
if (!isolateNetwork())
  console.log("This system offers no network namespace, so llama-server runs with the usual network.");
process.exitCode = await runChecks(program, model);
