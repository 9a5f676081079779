import { homedir, userInfo } from "node:os";
import { type HistorySession, historySourceNames, ProblemError } from "@wavedeck/protocol";
import { isFolder, realFolder } from "../system/folder.ts";
import { findProgram } from "../system/programs.ts";

/** A program that is known to exist, to run in a folder that is known to exist. */
export interface Launch {
  cwd: string;
  /** The full path. */
  program: string;
  args: string[];
}

const windows = process.platform === "win32";
export const windowsShell = (): string => process.env.ComSpec ?? "cmd.exe";

/** Fails, before anything has started, with what is missing. */
export function resumeLaunch({ source, cwd, resume }: HistorySession): Launch & { line: string } {
  const owner = historySourceNames[source];
  const [name, ...args] = resume ?? [];
  if (!name)
    throw new ProblemError("invalid", `${owner} cannot resume this conversation. Continue it in Wavedeck instead.`);
  if (cwd === null) throw new ProblemError("folderMissing", `${owner} did not record the folder of this conversation.`);
  if (!isFolder(cwd)) throw new ProblemError("folderMissing", `The folder ${cwd} does not exist.`);
  const program = findProgram(name);
  if (!program)
    throw new ProblemError("programMissing", `${owner} is not installed: there is no "${name}" on the PATH.`);
  // The catalog offers only commands whose words mean nothing to a shell.
  const line = [name, ...args].join(" ");
  // npm installs batch files there, which only the command interpreter runs.
  return windows
    ? { cwd, program: windowsShell(), args: ["/d", "/c", name, ...args], line }
    : { cwd, program, args, line };
}

export function shellLaunch(folder: string | undefined): Launch {
  const cwd = realFolder(folder ?? homedir());
  if (windows) return { cwd, program: findProgram("pwsh") ?? findProgram("powershell") ?? windowsShell(), args: [] };
  return { cwd, program: process.env.SHELL || userInfo().shell || "/bin/sh", args: [] };
}
