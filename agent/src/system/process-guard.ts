import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { parse } from "node:path";

/** Each line replaces the list. Input ends when this process does, however it dies. */
const WATCH = "while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- -$group; done";

const groups = new Set<number>();
let watcher: Socket | undefined;

/** Starts the one process that outlives us to end the guarded groups. Windows has no `sh` but Git's `shell`. */
export function startGuard(shell: string): void {
  if (watcher) return;
  const windows = process.platform === "win32";
  const child = spawn(windows ? shell : "/bin/sh", ["-c", WATCH], {
    cwd: parse(process.execPath).root,
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  const input = child.stdin as Socket;
  const forget = (): void => {
    if (watcher === input) watcher = undefined;
  };
  child.on("error", forget).on("exit", forget).unref();
  watcher = input.on("error", forget).unref();
}

/** Has the group killed when this process ends. Release it once it is gone, because its number will be reused. */
export function guardGroup(group: number): () => void {
  const publish = (): void => void watcher?.write(`${[...groups].join(" ")}\n`);
  groups.add(group);
  publish();
  return () => {
    groups.delete(group);
    publish();
  };
}
