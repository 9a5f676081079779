import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { convertToGguf, sourceFiles } from "./gguf.ts";

export const MODEL = "SmolLM2-135M-Instruct";

const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";
const cache = join(import.meta.dirname, "../../../.cache/llama");

/** The path of llama-server: the user's own, or else one from conda-forge. */
export function installServer(): string {
  const prefix = join(cache, "env");
  const installed = join(prefix, "bin", "llama-server");
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "llama-server"));
  const found = [...onPath, installed].find((path) => existsSync(path));
  if (found) return found;
  console.log("Installing llama.cpp with micromamba.");
  execFileSync("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*"], {
    stdio: "inherit",
  });
  return installed;
}

/** Writes under another name first, so that an interrupted run leaves nothing that looks finished. */
async function ensure(path: string, write: (partial: string) => void | Promise<void>): Promise<string> {
  if (existsSync(path)) return path;
  await write(`${path}.partial`);
  renameSync(`${path}.partial`, path);
  return path;
}

async function download(name: string, path: string): Promise<void> {
  console.log(`Downloading ${name}.`);
  const response = await fetch(`${HUB}/HuggingFaceTB/${MODEL}/resolve/main/${name}`);
  if (!response.ok || !response.body) throw new Error(`Could not download ${name}: status ${response.status}.`);
  await writeFile(path, response.body);
}

/** The path of the model as a GGUF file, made from its publisher's weights. */
export function installModel(): Promise<string> {
  const folder = join(cache, "model");
  mkdirSync(folder, { recursive: true });
  return ensure(join(cache, `${MODEL}.gguf`), async (partial) => {
    for (const name of sourceFiles) await ensure(join(folder, name), (path) => download(name, path));
    convertToGguf(folder, partial);
  });
}
