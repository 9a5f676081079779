// Has the real Claude Code, Codex, Gemini CLI and OpenCode each write a conversation, then finds, shows and resumes it.
// Those that speak the Agent Client Protocol also run a session of ours:
//   npm run test:clis -- [SOURCE...]
import assert from "node:assert/strict";
import type { AddressInfo } from "node:net";
import { stripVTControlCharacters } from "node:util";
import type { HistoryHit, HistoryRef, Item } from "@wavedeck/protocol";
import { installPeers } from "./bench/peers.ts";
import { finished, Sandbox } from "./harness.ts";
import { isolateNetwork } from "./isolate.ts";
import { type Script, startGeminiFront } from "./real-clis/gemini-front.ts";
import { checkHosted, hostedScript, isHosted } from "./real-clis/hosted.ts";
import { MORE_PACKAGES, oneTurn, setUp } from "./real-clis/programs.ts";
import { startScriptedModel } from "./scripted-model.ts";

const PROMPT = 'Why does "checkout" fail in C:\\shop 结算';
const REPLY = "Because of the marzipan.";
const SCREEN_LIMIT_MS = 90_000;

/** The program, resumed in a terminal of ours, must draw the reply that it gave before. */
async function resumes(box: Sandbox, resume: HistoryRef): Promise<void> {
  const { client } = box.stdio();
  const { terminalId } = await client.request("terminal/open", { resume });
  const close = (): Promise<void> => client.request("terminal/close", { terminalId });
  const limit = setTimeout(close, SCREEN_LIMIT_MS);
  let screen = "";
  try {
    while (!stripVTControlCharacters(screen).includes("marzipan")) {
      const { data, exitCode } = await client.request("terminal/read", { terminalId });
      screen += data;
      assert.equal(exitCode, undefined, `It ended after showing: ${stripVTControlCharacters(screen).slice(-1000)}`);
      // Like any terminal, we tell where the cursor is.
      if (data.includes("\x1b[6n")) await client.request("terminal/write", { terminalId, data: "\x1b[1;1R" });
    }
  } finally {
    clearTimeout(limit);
    await close();
  }
}

async function check(box: Sandbox, [program = "", ...args]: string[], source: string): Promise<void> {
  const running = box.spawn(program, [...args, ...(source === "opencode" ? [] : [PROMPT])]);
  // OpenCode adds quotes to a prompt that it gets as an argument.
  running.process.stdin.end(source === "opencode" ? PROMPT : undefined);
  const turn = await finished(running);
  assert.ok(turn.stdout.includes(REPLY), `The turn failed: ${turn.stdout}${turn.stderr}`);

  const history = async <T>(...words: string[]): Promise<T> =>
    JSON.parse((await box.cli(["history", ...words, "--source", source, "--json"])).stdout);
  assert.equal((await history<unknown[]>("list")).length, 1);
  const [hit] = await history<HistoryHit[]>("search", '"CHECKOUT" fail in c:\\shop 结算');
  assert.ok(hit, "The search found nothing.");
  assert.equal(hit.cwd, box.project);
  const { items } = await history<{ items: Item[] }>("show", hit.id);
  assert.deepEqual(
    items.map((item) => (item.type === "user" ? item.prompt.text : "text" in item && item.text)),
    [PROMPT, REPLY],
  );
  await resumes(box, hit);
}

installPeers(MORE_PACKAGES);
if (!isolateNetwork())
  throw new Error("This needs a Linux network namespace, which keeps the programs off the internet.");
const named = process.argv.slice(2);
let script: Script = () => ({});
const [model, gemini] = [await startScriptedModel(), await startGeminiFront((request) => script(request))];
model.otherwise((request) => script(request));

async function attempt(source: string, claim: string, run: (box: Sandbox) => Promise<void>): Promise<void> {
  const box = new Sandbox();
  try {
    setUp(box, model.url, `http://127.0.0.1:${(gemini.address() as AddressInfo).port}`);
    await run(box);
    console.log(`ok    ${source}: ${claim}`);
  } catch (error) {
    process.exitCode = 1;
    console.log(`FAIL  ${source}: ${(error as Error).message}`);
  } finally {
    await box.dispose();
  }
}

for (const [source, command] of Object.entries(oneTurn)) {
  if (named.length > 0 && !named.includes(source)) continue;
  if (isHosted(source)) {
    await attempt(source, "hosted for a turn with approvals, and resumed in place from History", (box) => {
      script = hostedScript(source, box.project);
      return checkHosted(box, source);
    });
  }
  script = () => ({ text: REPLY });
  await attempt(source, "listed, found, shown and resumed", (box) => check(box, command, source));
}
await model.close();
gemini.close();
