import * as z from "zod/mini";
import { Diff, Id, Prompt } from "./items.ts";
import { done, request } from "./request.ts";

const text = z.string();
const sessionId = Id;
/** The id of the prompt that began a turn. Without it, the whole session. */
const turnId = z.optional(text);

/** What undoing a session's changes would do to one file as it is now. Other people's edits are no part of it. */
export const FileChange = z.object({
  path: text,
  kind: z.enum(["added", "modified", "deleted", "renamed"]),
  /** A renamed file's earlier path. */
  from: z.optional(text),
  added: z.number(),
  removed: z.number(),
  /** Has no lines to show. A `huge` file was not recorded, and cannot be undone. */
  opaque: z.optional(z.enum(["binary", "link", "huge"])),
  /**
   * Why it is undone only if the user says so. `conflict`: someone has since changed the same lines, and undoing
   * loses that. `uncertain`: it changed while a command ran, but the command does not name it, so the user or
   * another session may be the author.
   */
  doubt: z.optional(z.enum(["conflict", "uncertain"])),
  /** The command that ran, if the author is uncertain. */
  command: z.optional(text),
  reviewed: z.boolean(),
  /** Names the contents that this describes, so that a decision cannot apply to others. */
  version: text,
});
export type FileChange = z.infer<typeof FileChange>;

const Chosen = z.pick(FileChange, { path: true, version: true });

/** Files that were not undone. Nothing else in them has changed. */
export const Leftovers = z.array(
  z.object({ path: text, reason: z.enum(["conflict", "uncertain", "huge", "failed"]), message: z.optional(text) }),
);
export type Leftovers = z.infer<typeof Leftovers>;

/** `changeCount` in the session's state moves whenever these could answer differently. Undoing needs an idle session. */
export const changeRequests = {
  "changes/list": request(
    { sessionId, turnId },
    z.object({
      files: z.array(FileChange),
      turns: z.array(z.object({ id: text, text, at: z.number(), files: z.number() })),
    }),
  ),
  /** `hunks` has one member for each of the diff's. Past 20,000 lines the diff is cut, and `omitted` says so. */
  "changes/diff": request(
    { sessionId, turnId, path: text },
    z.object({ diff: Diff, hunks: z.array(z.object({ key: text, reviewed: z.boolean() })) }),
  ),
  /** Marks files, or one hunk of one file, as reviewed until they change again. */
  "changes/keep": request({ sessionId, turnId, paths: z.array(text), hunk: z.optional(text) }, done),
  /** Undoes files, or one hunk of one file. Those with a doubt are left unless they are also in `despiteDoubt`. */
  "changes/undo": request(
    { sessionId, turnId, paths: z.array(text), hunk: z.optional(text), despiteDoubt: z.optional(z.array(Chosen)) },
    Leftovers,
  ),
  /** Newest first. */
  "rewind/prompts": request({ sessionId }, z.array(z.object({ id: text, text, at: z.number() }))),
  /** `messages` counts the prompts that would leave the conversation, this one included. */
  "rewind/preview": request(
    { sessionId, promptId: text },
    z.object({ messages: z.number(), files: z.array(FileChange) }),
  ),
  /** Goes back to just before a prompt, which is returned for the composer if the conversation is rewound. */
  "rewind/apply": request(
    {
      sessionId,
      promptId: text,
      conversation: z.boolean(),
      files: z.boolean(),
      despiteDoubt: z.optional(z.array(Chosen)),
    },
    z.object({ prompt: z.optional(Prompt), leftovers: Leftovers }),
  ),
  /**
   * Takes back the last rewind or undo, while the state's `canRedo` is true: until the next message.
   * After leftovers it stays on offer, and `force` then overwrites the conflicts.
   */
  "rewind/redo": request({ sessionId, force: z.optional(z.boolean()) }, Leftovers),
};
