import { spawnSync } from "node:child_process";
import { constants } from "node:os";
import { type HistoryHit, type HistorySource, limits, ProblemError } from "@wavedeck/protocol";
import { Catalog, type Entry, type Listing } from "../history/catalog.ts";
import { hideKeys } from "../history/known-keys.ts";
import { search as searchHistory } from "../history/search/search.ts";
import { exit, FAILED } from "./exit.ts";
import { conversationText, hitText, sessionLines, skippedLines } from "./history-text.ts";

interface Options {
  source?: HistorySource;
  limit?: number;
  json?: boolean;
}

// As under `| head`.
process.stdout.on("error", () => process.exit(0));

const printJson = (value: unknown): void => console.log(JSON.stringify(value));

async function scan({ source }: Options): Promise<Listing> {
  const catalog = new Catalog();
  const listing = await catalog.scan({ sources: source && [source] });
  catalog.save();
  return listing;
}

export async function list(options: Options): Promise<void> {
  const { entries, reports } = await scan(options);
  const sessions = entries.slice(0, options.limit).map(({ session }) => session);
  if (options.json) printJson(sessions);
  else console.log(sessionLines(sessions).join("\n") || "No conversations were found.");
  for (const line of skippedLines(reports)) console.error(line);
}

export async function search({ source, limit, json }: Options, query: string): Promise<void> {
  if (!query.trim() || query.length > limits.searchText) {
    throw new ProblemError("invalid", `The text to find must have 1 to ${limits.searchText} characters.`);
  }
  const hits: HistoryHit[] = [];
  const { more, incomplete } = await searchHistory({ query, sources: source && [source], limit }, (hit) => {
    hits.push(hit);
    if (!json) console.log(hitText(hit));
  });
  if (json) printJson(hits.sort((a, b) => b.updatedAt - a.updatedAt));
  else if (hits.length === 0) console.log("No conversation has this text.");
  else if (more) console.error("There are more. Raise --limit to see them.");
  if (incomplete) console.error("Some of the history could not be searched, so there may be more.");
}

async function locate(options: Options, id: string): Promise<Entry> {
  const { entries } = await scan(options);
  const exact = entries.filter(({ session }) => session.id === id);
  const found = exact.length > 0 ? exact : entries.filter(({ session }) => id && session.id.startsWith(id));
  if (!found[0])
    throw new ProblemError("notFound", `No conversation has the id "${id}". \`wavedeck history list\` shows them.`);
  if (found.length === 1) return found[0];
  const choices = sessionLines(found.slice(0, 10).map(({ session }) => session)).join("\n");
  throw new ProblemError(
    "invalid",
    `${found.length} conversations match "${id}". Give more of the id, or --source.\n${choices}`,
  );
}

export async function show(options: Options, id: string): Promise<void> {
  const [{ readEntry }, { asShown }] = await Promise.all([
    import("../history/reader.ts"),
    import("../history/tools.ts"),
  ]);
  const { session, summary, partial, items: all } = readEntry(await locate(options, id));
  const items = all.slice(-(options.limit ?? 0)).map(asShown);
  const text = options.json
    ? JSON.stringify({ ...session, summary, partial, items })
    : conversationText(session, items);
  console.log(hideKeys(text));
  if (partial) console.error("Some of this conversation could not be read.");
}

export async function resume(options: Options, id: string): Promise<void> {
  const { session } = await locate(options, id);
  if (session.source === "wavedeck") {
    throw new ProblemError(
      "invalid",
      `Open this session in the interface, or use \`wavedeck run --resume ${session.id} PROMPT\`.`,
    );
  }
  const { resumeLaunch } = await import("../terminal/launch.ts");
  const { launchEnv } = await import("../system/programs.ts");
  const { cwd, program, args } = resumeLaunch(session);
  if (options.json) return printJson({ cwd, resume: session.resume });
  // The keyboard's interrupt reaches both of us, and is the other program's to answer.
  process.on("SIGINT", () => {});
  const { status, signal, error } = spawnSync(program, args, {
    cwd,
    env: { ...launchEnv(), PWD: cwd },
    stdio: "inherit",
  });
  if (error) throw error;
  await exit(signal ? 128 + constants.signals[signal] : (status ?? FAILED));
}
