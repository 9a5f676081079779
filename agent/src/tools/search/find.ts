import { ripgrep } from "../../system/ripgrep.ts";
import type { GlobInput, GrepInput } from "../search.ts";
import type { ToolContext, ToolResult } from "../tool.ts";
import { collect } from "./results.ts";
import { Scope } from "./scope.ts";

const TIMEOUT_SECONDS = 60;
/** Few enough paths for a Windows command line. */
const FILES_PER_RUN = 100;
/** Far more than is shown, so that ripgrep's cut cannot split a key where it would be seen. */
const COLUMNS = 20_000;

const GLOB_HINT =
  "Globs are relative to path, and ignored files are searched only when path names them or their folder.";

async function bounded(stop: AbortSignal, search: (signal: AbortSignal) => Promise<ToolResult>): Promise<ToolResult> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    return await search(AbortSignal.any([stop, timeout]));
  } catch (error) {
    if (stop.aborted) return { text: "The search was stopped.", outcome: "interrupted" };
    if (timeout.aborted) throw new Error(`The search took over ${TIMEOUT_SECONDS} s. Give it a narrower path.`);
    const { message } = error as Error;
    if (!message.startsWith("regex parse error")) throw error;
    throw new Error(`${message}\nPut a backslash before any of \\.+*?()|[]{}^$ that is meant literally.`);
  }
}

function matchOptions(input: GrepInput): string[] {
  return [
    `--regexp=${input.pattern}`,
    "--crlf",
    ...(input["-i"] ? ["--ignore-case"] : []),
    ...(input.multiline ? ["--multiline", "--multiline-dotall"] : []),
    ...(input.type ? [`--type=${input.type}`] : []),
  ];
}

function printOptions(input: GrepInput): string[] {
  if (input.output_mode === "count") return ["--count"];
  if (input.output_mode !== "content") return ["--files-with-matches"];
  return [
    "--line-number",
    `--before-context=${input["-B"] ?? input["-C"] ?? 0}`,
    `--after-context=${input["-A"] ?? input["-C"] ?? 0}`,
    `--max-columns=${COLUMNS}`,
    "--max-columns-preview",
  ];
}

function* batches(files: Iterable<string>): Generator<string[]> {
  const batch: string[] = [];
  for (const file of files) {
    // Even after `--`, a lone dash would mean standard input.
    if (batch.push(file === "-" ? "./-" : file) === FILES_PER_RUN) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}

/** One thread keeps the files in the order given. */
async function* linesFrom(
  files: Iterable<string>,
  input: GrepInput,
  cwd: string,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const options = [...matchOptions(input), ...printOptions(input), "--with-filename", "--threads=1", "--"];
  for (const batch of batches(files)) {
    for await (const lines of ripgrep([...options, ...batch], cwd, "\n", signal)) {
      yield* lines.map((line) => line.replace(/\r$/, ""));
    }
  }
}

/** First finds the matching files on all cores, then prints from those that may be shown, in order and only as needed. */
export function findText(input: GrepInput, context: ToolContext): Promise<ToolResult> {
  return bounded(context.signal, async (signal) => {
    const scope = new Scope(input.path ?? "", context);
    const files = scope.isFolder
      ? await scope.files([...matchOptions(input), "--files-with-matches"], input.glob, signal)
      : scope.itself();
    const namesSuffice = scope.isFolder && (input.output_mode ?? "files_with_matches") === "files_with_matches";
    const lines = namesSuffice ? files : linesFrom(files, input, context.cwd, signal);
    const nothing = { text: input.glob ? `No matches. ${GLOB_HINT}` : "No matches.", detail: { count: 0 } };
    return (await collect(lines, context.secrets, input.head_limit)) ?? nothing;
  });
}

export function findNames({ pattern, path = "" }: GlobInput, context: ToolContext): Promise<ToolResult> {
  return bounded(context.signal, async (signal) => {
    const scope = new Scope(path, context);
    if (!scope.isFolder) throw new Error(`${scope.root} is a file, and path must be a folder.`);
    const files = await scope.files(["--files"], pattern, signal);
    return (await collect(files, context.secrets)) ?? { text: `No files match. ${GLOB_HINT}`, detail: { count: 0 } };
  });
}
