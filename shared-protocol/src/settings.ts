import * as z from "zod/mini";
import { settingsLayers } from "./constants.ts";
import { Setup } from "./providers.ts";
import { done, request } from "./request.ts";

const text = z.string();
/** Without a folder, the project and local layers are empty. */
const cwd = z.optional(text);

export const FileLayer = z.enum(["user", "project", "local"]);
export type FileLayer = z.infer<typeof FileLayer>;

/** One value, or one element of a list, with its secrets hidden. `key` is dotted, and names a variable as `env.NAME`. */
export const SettingValue = z.object({
  key: text,
  value: z.unknown(),
  layer: z.enum(settingsLayers),
  /** It stands in a file of Claude Code's, which is never written. */
  ofClaude: z.optional(z.boolean()),
});
export type SettingValue = z.infer<typeof SettingValue>;

/** `add` and `remove` take one element of a list, so that two writers keep each other's. */
export const SettingChange = z.object({
  key: text,
  action: z.enum(["set", "reset", "add", "remove"]),
  value: z.optional(z.unknown()),
});
export type SettingChange = z.infer<typeof SettingChange>;

export const Trust = z.object({
  trusted: z.boolean(),
  /** What the folder's files would run or allow, and is left out until the user agrees. */
  waiting: z.array(SettingValue),
  /** The user has already said no to all of it. */
  declined: z.boolean(),
  /** Names `waiting`, so that an answer covers only what was shown. */
  digest: text,
});
export type Trust = z.infer<typeof Trust>;

const StoredFile = z.object({ path: text, exists: z.boolean() });

export const SettingsView = z.object({
  /** By name. The key of the value differs from the name where a variable supplies it. */
  values: z.record(text, SettingValue),
  lists: z.array(SettingValue),
  /** Those that the files set, also where a higher layer replaces them. */
  variables: z.array(SettingValue),
  /** What a new session in the folder starts with. */
  setup: Setup,
  files: z.partialRecord(FileLayer, StoredFile),
  instructions: z.array(StoredFile),
  trust: Trust,
  /** Null while no server address is set. */
  organisation: z.nullable(z.object({ server: text, account: z.nullable(text) })),
});
export type SettingsView = z.infer<typeof SettingsView>;

export const settingsRequests = {
  /** Also starts `setup/changed` for the folder's files. */
  "settings/get": request({ cwd }, SettingsView),
  /** All changes or none. Once it returns, the next turn of every session has them. */
  "settings/save": request({ cwd, layer: FileLayer, changes: z.array(SettingChange) }, done),
  "trust/accept": request({ cwd: text, digest: text }, done),
  /** Stops the question about what waits now. */
  "trust/decline": request({ cwd: text }, done),
  "trust/revoke": request({ cwd: text }, done),
  /** Returns the page to open in a browser. */
  "login/start": request({}, z.object({ url: text })),
  /** Returns once the browser has come back or a pasted code was taken. Cancelling it ends the attempt. */
  "login/wait": request({}, done),
  "login/code": request({ code: text }, done),
  "login/logout": request({}, done),
};
