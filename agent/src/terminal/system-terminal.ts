import { spawn } from "node:child_process";
import { once } from "node:events";
import { ProblemError } from "@wavedeck/protocol";
import { findProgram, launchEnv } from "../system/programs.ts";
import { type Launch, windowsShell } from "./launch.ts";

/** In the order tried, each with the words that come before the program to run. */
const EMULATORS = {
  "x-terminal-emulator": ["-e"],
  "gnome-terminal": ["--"],
  konsole: ["-e"],
  "xfce4-terminal": ["-x"],
  ptyxis: ["--"],
  xterm: ["-e"],
};

/** The values arrive as arguments, never in the script. An emulator's server may start elsewhere, and a failure must stay readable. */
const IN_FOLDER = 'cd -- "$0" && "$@" || { printf "\\nPress Enter to close."; read -r _; }';

const APPLE_SCRIPT = [
  "on run argv",
  'set typed to "cd -- " & quoted form of item 1 of argv & " && " & item 2 of argv',
  'tell application "Terminal" to do script typed',
  'tell application "Terminal" to activate',
  "end run",
];

export function hasDesktop(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  return process.platform === "darwin" || process.platform === "win32"
    ? !SSH_CONNECTION
    : Boolean(DISPLAY || WAYLAND_DISPLAY);
}

export function systemTerminalCommand(
  { cwd, program, args, line }: Launch & { line: string },
  platform: NodeJS.Platform,
): [string, ...string[]] {
  if (platform === "win32") return [windowsShell(), "/d", "/c", "start", "cmd.exe", "/d", "/k", ...line.split(" ")];
  if (platform === "darwin") return ["/usr/bin/osascript", ...APPLE_SCRIPT.flatMap((step) => ["-e", step]), cwd, line];
  for (const [name, lead] of Object.entries(EMULATORS)) {
    const emulator = findProgram(name);
    if (emulator) return [emulator, ...lead, "/bin/sh", "-c", IN_FOLDER, cwd, program, ...args];
  }
  throw new ProblemError(
    "programMissing",
    `No terminal emulator was found. We looked for ${Object.keys(EMULATORS).join(", ")}.`,
  );
}

/** The terminal is the user's from here on, and outlives us. */
export async function openSystemTerminal(launch: Launch & { line: string }): Promise<void> {
  if (!hasDesktop())
    throw new ProblemError("invalid", "The agent runs where there is no desktop to open a terminal on.");
  const [program, ...args] = systemTerminalCommand(launch, process.platform);
  const child = spawn(program, args, { cwd: launch.cwd, env: launchEnv(), detached: true, stdio: "ignore" });
  child.unref();
  await once(child, "spawn");
}
