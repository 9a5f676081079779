import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { builtAgent, finished, repositoryRoot } from "../harness.ts";
import type { Suite } from "./measure.ts";
import { figure, measured } from "./report.ts";

const BUILD = `const { java, gradle } = (await import("./scripts/jetbrains-tools.mjs")).toolchain();
  gradle("--quiet", "browserHost");
  console.log(java);`;

/** Compiles the plugin, and returns the Java that runs it. */
function build(): string {
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", BUILD], {
    cwd: repositoryRoot,
    stdio: "pipe",
  });
  return String(printed).trim().split("\n").at(-1) ?? "";
}

/** RelayBench.kt times a view's requests through the plugin's relay, and the same ones on the agent's own pipes. */
export const relay: Suite = async ({ box }) => {
  const classpath = `@${join(repositoryRoot, "jetbrains-plugin/build/browser-host.args")}`;
  const args = [classpath, "wavedeck.RelayBenchKt", process.execPath, builtAgent];
  const { stdout, stderr, code } = await finished(box.spawn(build(), args));
  if (code !== 0) throw new Error(stderr);
  const results: { bytes: number; relayed: number; direct: number }[] = JSON.parse(stdout);
  return results.map(({ bytes, relayed, direct }) => ({
    work: `The Kotlin relay: a request and its reply of ${figure(bytes / 1000)} kB`,
    unit: "ms",
    ours: relayed,
    floor: measured("the agent's pipes", direct),
    goal: Math.max(1, 2 * direct),
  }));
};
