import { createRequire } from "node:module";
import { sep } from "node:path";
import { repositoryTop } from "./paths.ts";

const MOST_FILES = 100_000;

export function ripgrepPath(): string {
  const binary = process.platform === "win32" ? "rg.exe" : "rg";
  return createRequire(import.meta.url).resolve(`@vscode/ripgrep-${process.platform}-${process.arch}/bin/${binary}`);
}

/** Yields what ripgrep prints, in batches of records. Leaving the loop ends the search. */
export async function* ripgrep(
  args: string[],
  cwd: string,
  separator: "\0" | "\n",
  signal: AbortSignal,
): AsyncGenerator<string[]> {
  const { spawn } = await import("node:child_process");
  const common = ["--no-config", "--no-messages", "--no-ignore-messages", "--path-separator=/"];
  const child = spawn(ripgrepPath(), [...common, ...args], {
    cwd,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let failure: Error | undefined;
  let complaint = "";
  child.on("error", (error) => {
    failure = error;
  });
  child.stderr.on("data", (text: Buffer) => {
    complaint += text;
  });
  const closed = new Promise<number | null>((resolve) => child.on("close", resolve));
  try {
    let rest = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const records = `${rest}${chunk}`.split(separator);
      rest = records.pop() ?? "";
      yield records;
    }
    const code = await closed;
    if (failure) throw failure;
    if (code === null) throw new Error("The search was killed before it finished.");
    // An unreadable file also gives this code, but no message.
    if (code === 2 && complaint) throw new Error(complaint.replace(/^rg: /, "").trim());
  } finally {
    child.kill();
  }
}

/** The sorted, relative paths that ripgrep prints for `args` in a folder and that `keep` accepts. */
export async function findFiles(
  args: string[],
  folder: string,
  signal: AbortSignal,
  { keep = () => true, most = MOST_FILES }: { keep?: (path: string) => boolean; most?: number },
): Promise<string[]> {
  // Inside a repository, this flag would also apply the ignore files above it.
  const ignoring = repositoryTop(folder) ? [] : ["--no-require-git"];
  const walk = [...args, ...ignoring, "--hidden", "--glob=!.git", "--null", "--", `.${sep}`];
  const files: string[] = [];
  for await (const paths of ripgrep(walk, folder, "\0", signal)) {
    files.push(...paths.map((path) => path.slice("./".length)).filter(keep));
    if (files.length >= most) break;
  }
  return files.sort().slice(0, most);
}

export const listFiles = (cwd: string, signal: AbortSignal, most?: number): Promise<string[]> =>
  findFiles(["--files"], cwd, signal, { most });
