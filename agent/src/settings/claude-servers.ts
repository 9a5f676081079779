import { statSync } from "node:fs";
import { homedir } from "node:os";
import { toProblem } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { readText } from "../system/files.ts";
import { fixedPath } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { definitions } from "./definitions.ts";
import type { SettingsFile } from "./file.ts";
import type { Entry } from "./interpret.ts";
import { mainCheckout } from "./main-checkout.ts";

const MOST_BYTES = 64 * 1024 * 1024;

const mcpServers = z.nullish(z.record(z.string(), z.unknown()));
const names = z.nullish(z.array(z.string()));
const Project = z.object({ mcpServers, disabledMcpServers: names, disabledMcpjsonServers: names });
const State = z.object({ mcpServers, projects: z.nullish(z.record(z.string(), Project)) });

const claudeStatePath = (): string => fixedPath(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");

let latest: { stamp: string; state: z.infer<typeof State>; fault?: string } | undefined;

/** The file is mostly Claude Code's bookkeeping and runs to megabytes, so it is parsed only when it has changed. */
function readState(path: string): Pick<NonNullable<typeof latest>, "state" | "fault"> {
  let stamp = "";
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { state: {} };
    stamp = `${path} ${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    if (latest?.stamp === stamp) return latest;
    if (!stats.isFile() || stats.size > MOST_BYTES) throw new Error("it must be an ordinary file of at most 64 MB");
    latest = { stamp, state: validate(State, JSON.parse(readText(path)?.trim() || "{}"), "it has another shape") };
  } catch (error) {
    // The parser's own message quotes the text, which holds keys.
    const cause = error instanceof SyntaxError ? "it is not valid JSON" : toProblem(error).message;
    latest = { stamp, state: latest?.state ?? {}, fault: `${path}: mcpServers: ${cause}.` };
  }
  return latest;
}

/** The servers that the user added in Claude Code, for all folders and for this one. Both are the user's own word. */
export function claudeServers(cwd?: string): Record<"everywhere" | "here", SettingsFile> {
  const path = claudeStatePath();
  const { state, fault } = readState(path);
  const folders = cwd && state.projects ? [cwd, mainCheckout(cwd)] : [];
  const projects = folders.flatMap((folder) => state.projects?.[folder.replaceAll("\\", "/")] ?? []);
  const switches = (["disabledMcpServers", "disabledMcpjsonServers"] as const).flatMap((key) =>
    projects
      .flatMap((project) => project[key] ?? [])
      .map((value): Entry => ({ pattern: key, key, path: [key], value, layer: "user", source: path })),
  );

  function take(servers: Record<string, unknown>, more: Partial<Entry>, faults: string[]): SettingsFile {
    const entries = Object.entries(servers).flatMap(([name, written]): Entry[] => {
      const key = `mcpServers.${name}`;
      try {
        const value = validate(definitions["mcpServers.*"].schema, written, `${path}: ${key}`);
        return [
          { pattern: "mcpServers.*", key, path: ["mcpServers", name], value, layer: "user", source: path, ...more },
        ];
      } catch (error) {
        faults.push(`${toProblem(error).message}.`);
        return [];
      }
    });
    return { entries, groups: [], problems: faults.map((message) => ({ code: "settings", message })) };
  }

  const own = Object.assign({}, ...projects.toReversed().map((project) => project.mcpServers));
  const here = take(own, { forFolder: true }, []);
  return {
    everywhere: take(state.mcpServers ?? {}, {}, fault ? [fault] : []),
    here: { ...here, entries: [...here.entries, ...switches] },
  };
}
