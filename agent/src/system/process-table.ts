import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { attempt } from "./attempt.ts";

interface Process {
  pid: number;
  parent: number;
  group: number;
  state?: string;
  /** The pipe behind standard input, and behind standard output, where the system tells. */
  reads?: string;
  writes?: string;
}

/** Processes end, or belong to other users, while they are being looked at. */
const ifVisible = (look: () => string): string => attempt(look) ?? "";

function pipeOf(pid: string, descriptor: number): string | undefined {
  const target = ifVisible(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
  return target.startsWith("pipe:") ? target : undefined;
}

function fromProc(): Process[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const stat = ifVisible(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
      const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      const pipes = { reads: pipeOf(pid, 0), writes: pipeOf(pid, 1) };
      return { pid: Number(pid), parent: Number(parent), group: Number(group), state, ...pipes };
    });
}

function fromPs(): Process[] {
  const columns = ["pid=", "ppid=", "pgid=", "state="].flatMap((column) => ["-o", column]);
  return ifVisible(() => execFileSync("/bin/ps", ["-A", ...columns], { encoding: "utf8" }))
    .split("\n")
    .map((line) => {
      const [pid, parent, group, state] = line.trim().split(/\s+/);
      return { pid: Number(pid), parent: Number(parent), group: Number(group), state };
    });
}

/** Leaves out zombies, which linger where init is slow to collect them. */
function running(): Process[] {
  const table = process.platform === "linux" ? fromProc() : fromPs();
  return table.filter(({ group, state }) => group > 1 && !state?.startsWith("Z"));
}

export const anyRunning = (groups: number[]): boolean => running().some(({ group }) => groups.includes(group));

/** The leader's process group, and the groups that split off: its descendants, and orphans that still write to it. */
export function groupsUnder(leader: number): number[] {
  const table = running();
  const groupOf = new Map(table.map(({ pid, group }) => [pid, group]));
  const pipes = new Set(table.filter(({ parent }) => parent === leader).flatMap(({ reads }) => reads ?? []));
  const groups = new Set([leader, ...table.filter(({ writes }) => pipes.has(writes ?? "")).map(({ group }) => group)]);
  // The loop also visits the groups that it adds.
  for (const known of groups) {
    for (const { parent, group } of table) if (groupOf.get(parent) === known) groups.add(group);
  }
  return [...groups];
}
