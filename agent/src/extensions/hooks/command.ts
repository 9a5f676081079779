import { existsSync } from "node:fs";
import { join } from "node:path";
import { join as commandLine } from "shlex";
import type { Env } from "../../settings/types.ts";
import { scratchFolder } from "../../system/folder.ts";
import type { Firing, Hook } from "./catalogue.ts";
import type { HookHost } from "./fire.ts";
import { type Exit, type Launch, runProcess } from "./process.ts";

export function runCommand({ host, event, hook, input }: Firing, seconds: number): Promise<Exit> {
  const places = { WAVE_PROJECT_DIR: host.cwd, CLAUDE_PROJECT_DIR: host.cwd, ...hook.plugin?.variables };
  const env: Env = {
    ...host.settings.env,
    ...host.workbench?.variables,
    ...places,
    HOOK_EVENT: event,
    HOOK_TOOL_NAME: input.tool_name as string | undefined,
  };
  const launch = {
    command: commandOf(hook, places),
    env,
    input: `${JSON.stringify(input)}\n`,
    seconds,
  };
  return event === "SessionStart" || event === "CwdChanged" ? runExporting(host, launch) : runProcess(host, launch);
}

/** A path that the shell could misread is left to the shell, which has it as a variable. */
function commandOf({ handler: { command = "", args } }: Hook, places: Record<string, string>): string {
  const expand = (text: string): string =>
    text.replace(/\$\{((?:WAVE|CLAUDE)_\w+)\}/g, (whole, name: string) => {
      const path = places[name];
      return path && (args || /^[\w./@+-]+$/.test(path)) ? path : whole;
    });
  return args ? `exec ${commandLine([command, ...args].map(expand))}` : expand(command);
}

/** What the hook writes to `CLAUDE_ENV_FILE` is a script, so only a shell can say which variables it sets. */
async function runExporting(host: HookHost, launch: Launch): Promise<Exit> {
  using folder = scratchFolder("hook");
  const env: Env = { ...launch.env, CLAUDE_ENV_FILE: join(folder.path, "env") };
  const exit = await runProcess(host, { ...launch, env });
  if (!host.workbench || exit.cut || !existsSync(join(folder.path, "env"))) return exit;
  const command = 'env -0; printf "\\0"; source "$CLAUDE_ENV_FILE" >&2; env -0';
  const sourced = await runProcess(host, { ...launch, env, command });
  const [before = [], after = []] = sourced.stdout.split("\0\0").map((listing) => listing.split("\0"));
  for (const line of after) {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(line) ?? [];
    if (name && !before.includes(line)) host.workbench.variables[name] = value ?? "";
  }
  return sourced.cut ? sourced : exit;
}
