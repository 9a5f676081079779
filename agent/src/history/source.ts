import type { Item, SkipReason } from "@wavedeck/protocol";
import type { Finder } from "./storage/finder.ts";

/** What a list shows of a conversation. */
export interface Facts {
  id: string;
  /** Without one, the first prompt stands in. */
  title?: string;
  cwd?: string;
  project?: string;
  /** Stands for the folder where the program did not record it: what the source's `folderKey` makes of it. */
  folderKey?: string;
  createdAt?: number;
  updatedAt?: number;
  branch?: string;
  resume?: string[];
  partial?: boolean;
}

export interface Conversation {
  items: Item[];
  /** One that the program left. */
  summary?: string;
  partial: boolean;
}

/** A conversation as it lies on disk, before anything of it has been read. */
export interface Stored {
  path: string;
  /** Tells it from the others in the same database. */
  row?: string;
  modified: number;
  /** Of a file that is all its own. */
  size?: number;
  /** Changes whenever `describe` might. */
  stamp: string;
  /** Files of JSON in which every message stands whole, so that ripgrep can rule the conversation out. */
  files?(): string[] | undefined;
  /** For a store that ripgrep cannot read: text that includes all that was said, and is cheaper to get than `read`. */
  words?(): string[];
  describe(): Facts | "subagent";
  read(): Conversation;
}

/** The reader of one program's history. */
export interface Source {
  roots(): string[];
  find(root: string, finder: Finder): Stored[];
  /** Matches the start of lines that surely hold nothing that the user or the assistant said. */
  noise?: RegExp;
  /** A key cannot be decoded, but it can be matched with the folders of other conversations. */
  folderKey?(cwd: string): string;
}

export class Skip extends Error {
  constructor(readonly reason: SkipReason) {
    super(reason);
  }
}

export function skipReason(error: unknown): SkipReason {
  if (error instanceof Skip) return error.reason;
  const { message } = error as Error;
  if (/is locked|is busy|^EBUSY/.test(message)) return "locked";
  return error instanceof SyntaxError || /no such (table|column)|not a database/.test(message)
    ? "unknownFormat"
    : "unreadable";
}
