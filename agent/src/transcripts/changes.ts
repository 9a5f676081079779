import * as z from "zod/mini";

/** A file's contents, in the attachment store. Null: there was no file. */
const Version = z.nullable(
  z.object({ id: z.string(), kind: z.enum(["file", "executable", "link"]), mode: z.optional(z.number()) }),
);
export type Version = z.infer<typeof Version>;

export const Change = z.object({
  path: z.string(),
  before: Version,
  after: Version,
  /** The command that ran meanwhile, where someone else may have been the author. */
  uncertain: z.optional(z.string()),
  /** Only in an undo or a redo, which is no work of the session's: the entries whose change to this file it takes back. */
  cancels: z.optional(z.array(z.string())),
  /** Only in the undo of one hunk: the entries whose change it takes back in part, and with which it stands or falls. */
  amends: z.optional(z.array(z.string())),
});
export type Change = z.infer<typeof Change>;
