import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { promisify } from "node:util";
import { agentOf, toProblem } from "@wavedeck/protocol";
import { testConnection } from "../models/discover.ts";
import { leftOut, settingsProblems } from "../sessions/settings-problems.ts";
import { userSettingsPath } from "../settings/file.ts";
import { Settings } from "../settings/settings.ts";
import { writePrivate } from "../system/files.ts";
import { realFolder } from "../system/folder.ts";
import { withLock } from "../system/lock.ts";
import { deckPath } from "../system/paths.ts";
import { ripgrepPath } from "../system/ripgrep.ts";
import { findShell } from "../system/shell.ts";
import { version } from "../system/version.ts";
import { exit, FAILED } from "./exit.ts";

type Check = (settings: Settings) => string | Promise<string>;

async function versionOf(program: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ["--version"], { timeout: 10_000 });
  return `${stdout.split("\n", 1)[0]?.trim()} (${program})`;
}

const checks: Record<string, Check> = {
  Node() {
    return `${process.version} on ${process.platform} ${process.arch}`;
  },
  Storage: () =>
    withLock("doctor", () => {
      writePrivate(deckPath("doctor"), "probe");
      rmSync(deckPath("doctor"));
      return deckPath();
    }),
  Settings(settings) {
    settings.resolver.rules();
    const problems = settingsProblems(settings);
    if (problems.length > 0) throw new Error(problems.map(({ message }) => message).join(" "));
    return [userSettingsPath(), ...leftOut(settings).map(({ message }) => message)].join(". ");
  },
  Shell: ({ env }) => versionOf(findShell(env)),
  Search: () => versionOf(ripgrepPath()),
  async Model(settings) {
    const agent = agentOf(settings.runner());
    if (agent) {
      await (await import("../engine/hosted/host.ts")).tryAgent(settings, agent, new AbortController().signal);
      return `the agent ${agent} starts a session`;
    }
    const target = settings.target();
    await testConnection(target, new AbortController().signal);
    return `${target.model} answers at ${target.provider} (${target.endpoint.api})`;
  },
};

export async function doctor(): Promise<void> {
  const settings = new Settings(realFolder("."));
  let failed = false;
  console.log(`Wavedeck ${version}`);
  for (const [name, check] of Object.entries(checks)) {
    const print = (mark: string, text: string): void =>
      console.log(`${mark} ${name.padEnd(9)}${settings.secrets.mask(text)}`);
    try {
      print("ok  ", await check(settings));
    } catch (error) {
      failed = true;
      print("FAIL", toProblem(error).message);
    }
  }
  await exit(failed ? FAILED : 0);
}
