import { spawn } from "node:child_process";
import { MARK } from "./layout.ts";

const PROFILE_MS = 8000;

/** Reads the same in sh, zsh and fish. */
const PRINT = `exec "$WAVEDECK_NODE" -e 'console.log(); console.log("${MARK}" + JSON.stringify(process.env))'`;

/** The variables that the user has in a terminal here. sshd gives a command few of them. */
export async function loginEnv(): Promise<NodeJS.ProcessEnv> {
  const { WAVEDECK_NODE: _, ...env } = (await envOf(["-i", "-l"])) ?? (await envOf(["-l"])) ?? process.env;
  // A profile that moves HOME would put the daemon where no link looks for it.
  return { ...env, HOME: process.env.HOME };
}

/** Undefined if the profile fails, hangs or becomes another program. */
function envOf(flags: string[]): Promise<NodeJS.ProcessEnv | undefined> {
  const shell = spawn(process.env.SHELL || "/bin/sh", [...flags, "-c", PRINT], {
    env: { ...process.env, WAVEDECK_NODE: process.execPath },
    stdio: ["ignore", "pipe", "ignore"],
    timeout: PROFILE_MS,
    killSignal: "SIGKILL",
  });
  let printed = "";
  return new Promise<NodeJS.ProcessEnv | undefined>((resolve) => {
    shell.stdout.setEncoding("utf8").on("data", (text: string) => {
      printed = (printed + text).slice(-4 * 1024 * 1024);
      const json = new RegExp(`^${MARK}(\\{.*\\})\\n`, "m").exec(printed)?.[1];
      if (json) resolve(JSON.parse(json));
    });
    // What the profile started may hold the output open, so its end is not waited for.
    shell.on("error", () => resolve(undefined)).on("exit", () => setTimeout(resolve, 100, undefined));
  }).finally(() => shell.stdout.destroy());
}
