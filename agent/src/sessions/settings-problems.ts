import type { Problem } from "@wavedeck/protocol";
import { ruleProblem } from "../permissions/rules.ts";
import type { Settings } from "../settings/settings.ts";

export const isRule = (key: string): boolean => key === "permissions.allow" || key === "permissions.deny";

/** What is wrong with the settings, for the user to read. */
export function settingsProblems({ resolver, problems, secrets }: Settings): Problem[] {
  const badRules = resolver.entries.flatMap(({ key, value, source }): Problem[] => {
    const cause = isRule(key) && ruleProblem(String(value));
    return cause ? [{ code: "settings", message: secrets.mask(`${source}: ${value}: ${cause}.`) }] : [];
  });
  return [...problems, ...badRules];
}

/** What waits for trust, for where no view can ask. */
export function leftOut({ cwd, resolver }: Settings): Problem[] {
  const keys = [...new Set(resolver.waiting.map(({ key }) => key))].join(", ");
  const message = `These settings of ${cwd} are left out until you run \`wavedeck trust\` there: ${keys}.`;
  return keys ? [{ code: "settings", message }] : [];
}

export const settingsWarnings = (settings: Settings): Problem[] => [
  ...settingsProblems(settings),
  ...leftOut(settings),
];
