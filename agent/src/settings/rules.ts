import { type Problem, ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { deckPath, resolvePath } from "../system/paths.ts";
import { validate } from "../system/validate.ts";
import { projectSettingsPaths, readSettingsFile, userSettingsPath } from "./file.ts";
import { editJsonc, readJsonc } from "./jsonc.ts";
import type { PermissionRules } from "./types.ts";

const approvalsPath = (): string => deckPath("approvals.json");

const Approvals = z.object({
  version: z.optional(z.literal(1)),
  folders: z.optional(z.record(z.string(), z.array(z.string()))),
});

const approvalsIn = (json: unknown): Record<string, string[]> =>
  validate(Approvals, json, approvalsPath(), "settings").folders ?? {};

export function allowAlways(cwd: string, rules: string[]): Promise<void> {
  return editJsonc(approvalsPath(), (json) => {
    const folders = approvalsIn(json);
    return { version: 1, folders: { ...folders, [cwd]: [...new Set([...(folders[cwd] ?? []), ...rules])] } };
  });
}

const projectPaths = (cwd: string): string[] => projectSettingsPaths(cwd).filter((path) => path !== userSettingsPath());

/** Read afresh for every call, so that a new deny rule binds a running turn. A folder's own files can only deny. */
export function readRules(cwd: string): PermissionRules {
  const user = readSettingsFile(userSettingsPath());
  const files = [user, ...projectPaths(cwd).map(readSettingsFile)];
  const unusable = files.find((file) => file.unusable)?.unusable;
  if (unusable) throw new ProblemError("settings", `${unusable.message} Fix this first: the file may hold deny rules.`);
  return {
    allow: [...user.allow, ...(approvalsIn(readJsonc(approvalsPath()))[cwd] ?? [])],
    deny: files.flatMap((file) => file.deny),
    additionalDirectories: user.additionalDirectories.filter(Boolean).map((path) => resolvePath(cwd, path)),
  };
}

/** What the user should know about a folder's own settings files. */
export function projectProblems(cwd: string): Problem[] {
  return projectPaths(cwd).flatMap((path): Problem[] => {
    const { moreThanDenies, problems } = readSettingsFile(path);
    if (!moreThanDenies) return problems;
    return [{ code: "settings", message: `Only the deny rules of ${path} apply. Its other settings are left out.` }];
  });
}
