import type { HighlightRequest, Span } from "./worker.ts";

/** The worker answers in the order that it was asked. */
const waiting: ((lines: Span[][]) => void)[] = [];
let started: Promise<Worker> | undefined;

async function start(): Promise<Worker> {
  // The text comes first: starting the worker would compete with painting it.
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<Span[][]>) => waiting.shift()?.(data);
  return worker;
}

/** Compiling a grammar takes hundreds of milliseconds, so all highlighting happens off the main thread. */
export async function askWorker(request: HighlightRequest): Promise<Span[][]> {
  started ??= start();
  (await started).postMessage(request);
  return new Promise((resolve) => waiting.push(resolve));
}
