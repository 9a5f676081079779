import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { ProblemError, type Worktree } from "@wavedeck/protocol";
import { describeHook, fireHooks, hasHooks } from "../../extensions/hooks/fire.ts";
import { pluginsOf } from "../../extensions/plugins/plugin.ts";
import { Settings } from "../../settings/settings.ts";
import { realFolder } from "../../system/folder.ts";
import { isWithin } from "../../system/real-paths.ts";

/** Runs the hooks with these input fields. No conversation can show what goes wrong, so that is returned. */
type Fire = (fields: Record<string, unknown>) => Promise<{ printed: string[]; complaint: string }>;

/** Undefined unless the folder has a hook for the event that can run. */
async function hooksFor(
  event: "WorktreeCreate" | "WorktreeRemove",
  cwd: string,
  sessionId: string,
  signal: AbortSignal,
): Promise<Fire | undefined> {
  const settings = new Settings(cwd);
  const scope = { settings, plugins: await pluginsOf(settings) };
  if (!hasHooks(scope, event)) return undefined;
  const { listHooks } = await import("../../extensions/hooks/catalogue.ts");
  if (!listHooks(scope).some((hook) => hook.event === event && !hook.inactive)) return undefined;
  return async (fields) => {
    const complaints: string[] = [];
    const { context } = await fireHooks(
      {
        ...scope,
        sessionId,
        cwd,
        signal,
        record: async (entry) => void (entry.type === "hook" && complaints.push(describeHook(entry))),
      },
      event,
      fields,
    );
    return { printed: context, complaint: complaints.join("\n") };
  };
}

/** The folder that a WorktreeCreate hook has made, if there is such a hook. */
export async function createByHook(
  cwd: string,
  sessionId: string,
  fields: { name: string; base?: string },
  signal: AbortSignal,
): Promise<string | undefined> {
  const fire = await hooksFor("WorktreeCreate", cwd, sessionId, signal);
  if (!fire) return undefined;
  const { printed, complaint } = await fire(fields);
  if (signal.aborted) throw new ProblemError("stopped", "The WorktreeCreate hook was stopped.");
  // Git and package managers chatter on stdout too.
  const line = printed[0]?.split("\n").at(-1)?.trim();
  if (!line) throw new ProblemError("hookFailed", complaint || "The WorktreeCreate hook printed no path.");
  const refuse = (cause: string): ProblemError =>
    new ProblemError("hookFailed", `The WorktreeCreate hook printed "${line.slice(0, 300)}", which ${cause}.`);
  if (!existsSync(resolve(cwd, line)) || !statSync(resolve(cwd, line)).isDirectory()) throw refuse("is no folder");
  const path = realFolder(resolve(cwd, line));
  if ([cwd, realFolder(homedir())].some((folder) => isWithin(path, folder))) throw refuse("is no folder of its own");
  return path;
}

/** Gives what went wrong, if anything. */
export type RemoveHook = () => Promise<string>;

export async function removeHookOf(sessionId: string, { checkout, path }: Worktree): Promise<RemoveHook | undefined> {
  const fire =
    existsSync(checkout) && (await hooksFor("WorktreeRemove", checkout, sessionId, new AbortController().signal));
  return fire ? async () => (await fire({ worktree_path: path })).complaint : undefined;
}
