import { once } from "node:events";
import { readFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { join } from "node:path";
import type { Running, Sandbox } from "../harness.ts";

export const emptyNode = (box: Sandbox): Running =>
  box.spawn(process.execPath, ["-e", 'process.stdin.on("data", () => process.stdout.write("ready"))']);

export interface BareAgent extends Running {
  turn(text: string, sessions?: number): Promise<void>;
}

/** Without its types, since stripping them at each start would raise the floor. */
const BARE_AGENT = stripTypeScriptTypes(readFileSync(join(import.meta.dirname, "bare-agent.ts"), "utf8"));

export function bareAgent(box: Sandbox): BareAgent {
  const running = box.spawn(process.execPath, ["--input-type=module", "-e", BARE_AGENT]);
  const { stdin, stdout, stderr } = running.process;
  stderr.pipe(process.stderr, { end: false });
  return {
    ...running,
    async turn(text, sessions = 1) {
      stdin.write(`${JSON.stringify({ sessions, text })}\n`);
      await once(stdout, "data");
    },
  };
}
