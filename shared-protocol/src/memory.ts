import * as z from "zod/mini";
import { done, request } from "./request.ts";

const text = z.string();

export const MemoryNote = z.object({
  file: text,
  title: text,
  description: z.optional(text),
  type: z.optional(text),
  /** The whole file. */
  text,
  /** Names the text. Empty if it could not be read. */
  version: text,
  updatedAt: z.optional(z.number()),
  problem: z.optional(text),
});
export type MemoryNote = z.infer<typeof MemoryNote>;

export const memoryRequests = {
  "memory/list": request({ cwd: text }, z.object({ folder: text, notes: z.array(MemoryNote) })),
  /** Fails if the file is there and no longer has this `version`. The index follows. */
  "memory/save": request({ cwd: text, file: text, text, version: text }, done),
  "memory/delete": request({ cwd: text, file: text }, done),
};
