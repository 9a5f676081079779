import * as z from "zod/mini";
import { settingsLayers } from "./constants.ts";
import { done, request } from "./request.ts";

const text = z.string();
/** Without a folder, only the user's own servers count. */
const cwd = z.optional(text);
const which = { cwd, id: text };

/** An MCP server or a language server, with its keys hidden. */
export const ServerEntry = z.object({
  id: text,
  name: text,
  /** Absent for a plugin's. */
  layer: z.optional(z.enum(settingsLayers)),
  plugin: z.optional(text),
  path: z.optional(text),
  /** Its command line, or its origin. */
  runs: text,
  status: z.enum(["idle", "connecting", "connected", "needsSignIn", "failed", "disabled", "untrusted"]),
  problem: z.optional(text),
  /** The setting that keeps it off, if `server/turn` cannot turn it on. */
  heldOff: z.optional(z.object({ key: text, path: z.optional(text) })),
  signedIn: z.optional(z.boolean()),
  /** It runs in an empty folder until this one is trusted. */
  keptOut: z.optional(z.boolean()),
  /** By the names that rules use. */
  tools: z.optional(z.array(z.object({ name: text, description: text }))),
  /** The endings of the files that a language server takes. */
  endings: z.optional(z.array(text)),
});
export type ServerEntry = z.infer<typeof ServerEntry>;

export const serverRequests = {
  /** Connects the folder's MCP servers, and keeps them for a minute even if no session uses them. */
  "server/list": request({ cwd }, z.object({ mcp: z.array(ServerEntry), lsp: z.array(ServerEntry) })),
  /** Returns once it has begun. */
  "server/restart": request(which, done),
  "server/turn": request({ ...which, on: z.boolean() }, done),
  /** Returns the page to open in a browser. The other three work as those of `login`. */
  "server/signIn": request(which, z.object({ url: text })),
  "server/signInWait": request({}, done),
  "server/signInCode": request({ code: text }, done),
  "server/signOut": request(which, done),
};

export const serverNotifications = {
  /** Some server's status or tools have changed. */
  "server/changed": z.object({}),
};
