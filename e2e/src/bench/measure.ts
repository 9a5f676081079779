import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import type { Running, Sandbox } from "../harness.ts";
import type { ScriptedModel } from "../scripted-model.ts";
import type { Watcher } from "../watcher.ts";
import type { Peers } from "./peers.ts";
import type { Row } from "./report.ts";

/** A fresh sandbox, already connected to the model. */
export interface Bench {
  box: Sandbox;
  model: ScriptedModel;
  peers?: Peers;
  size: number;
  /** How many times the suite's smallest size this one is. */
  scale: number;
}

export type Suite = (bench: Bench) => Promise<Row[]>;

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;
}

/** Takes turns between the contestants, so that a busy moment hits them all, and drops a warm-up round. */
export async function medians<Name extends string>(
  contestants: Record<Name, () => Promise<number>>,
  rounds = 11,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contestants).map(([name, run]) => ({
    name,
    run,
    values: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) for (const { run, values } of entries) values.push(await run());
  return Object.fromEntries(entries.map(({ name, values }) => [name, quantile(values.slice(1), 0.5)])) as Record<
    Name,
    number
  >;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** From the reply that makes the call to the request that carries its result. */
export async function toolStep(model: ScriptedModel, chat: Watcher, name: string, input: object): Promise<number> {
  model.script({ calls: [{ name, input }] });
  await chat.turn("Go");
  const row = chat.items.findLast((item) => item.type === "tool");
  if (row?.status !== "done") throw new Error(`The call did not succeed: ${JSON.stringify(row)}`);
  const [before, after] = model.requests.slice(-2);
  return (after?.at ?? 0) - (before?.at ?? 0);
}

const ps = (field: string, { process: { pid } }: Running): string =>
  execFileSync("ps", ["-o", `${field}=`, "-p", String(pid)], { encoding: "utf8" }).trim();

export const residentMiB = (running: Running): number => Number(ps("rss", running)) / 1024;

export function cpuMs(running: Running): number {
  const stat = `/proc/${running.process.pid}/stat`;
  // Linux's ps counts whole seconds only; its /proc counts hundredths.
  if (existsSync(stat)) {
    const fields = readFileSync(stat, "utf8").split(") ")[1]?.split(" ") ?? [];
    return (Number(fields[11]) + Number(fields[12])) * 10;
  }
  return (
    ps("time", running)
      .split(":")
      .reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000
  );
}
