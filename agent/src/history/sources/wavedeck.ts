import { basename } from "node:path";
import { Id, type Item, limits } from "@wavedeck/protocol";
import { readPage } from "../../transcripts/items.ts";
import { summarize } from "../../transcripts/listing.ts";
import { transcriptFolder } from "../../transcripts/transcript.ts";
import { type Conversation, type Facts, Skip, type Source } from "../source.ts";
import type { FoundFile } from "../storage/finder.ts";
import { MOST_BYTES } from "../storage/json-files.ts";

export const wavedeck: Source = {
  roots: () => [transcriptFolder()],
  noise: /^\{"type":"(?:session|state|result|note|notice|compaction|changes|review|rewind|step)"/,
  find: (root, finder) =>
    finder.files(root, /\.jsonl$/).map((file) => ({
      files: () => [file.path],
      describe: () => describe(file),
      read: () => read(file),
      ...file,
    })),
};

function describe({ name, size, modified }: FoundFile): Facts {
  const id = basename(name, ".jsonl");
  if (!Id.safeParse(id).success) throw new Skip("unknownFormat");
  const { title, cwd, createdAt, worktree, problem } = summarize({ id, size, updatedAt: modified });
  if (problem) throw new Skip(problem.code === "storage" ? "unreadable" : "unknownFormat");
  return {
    id,
    title,
    cwd,
    project: worktree?.repository,
    branch: worktree?.branch,
    createdAt,
    partial: size > MOST_BYTES,
  };
}

/** The very rows that the chat shows, so that a hit's id finds its message there. */
function read({ path, size }: FoundFile): Conversation {
  const pages: Item[][] = [];
  let limit = size;
  while (limit > 0 && size - limit < MOST_BYTES) {
    const { data, nextCursor } = readPage(path, limit, limits.page, false);
    pages.unshift(data);
    limit = Number(nextCursor);
  }
  return { items: pages.flat(), partial: limit > 0 };
}
