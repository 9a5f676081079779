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

let script: string | undefined;

export function bareAgent(box: Sandbox): BareAgent {
  // Stripping the types at each start would raise the floor.
  script ??= stripTypeScriptTypes(readFileSync(join(import.meta.dirname, "bare-agent.ts"), "utf8"));
  const running = box.spawn(process.execPath, ["--input-type=module", "-e", script]);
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
