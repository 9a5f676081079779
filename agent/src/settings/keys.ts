import { ProblemError } from "@wavedeck/protocol";
import { aliases, definitions, type Pattern } from "./definitions.ts";

/** A key in its usual spelling, dotted and in parts. A model's name may itself hold dots. */
export interface Key {
  pattern: Pattern;
  key: string;
  path: string[];
}

const spellings = [...Object.keys(definitions), ...Object.keys(aliases)].map((spelling) => ({
  parts: spelling.split("."),
  pattern: aliases[spelling] ?? (spelling as Pattern),
}));

/** A deny rule under "Permissions" must not be lost, so any case fits. Only the names of variables are exact. */
const fits = (part: string | undefined, written: string): boolean =>
  part === "*" || part === written || (!part?.startsWith("WAVE_") && part?.toLowerCase() === written.toLowerCase());

/** What stands at this place of a file: a setting, an object that holds settings, or something unknown. */
export function keyAt(written: string[]): Key | "group" | undefined {
  const found = spellings.find(({ parts }) => written.every((name, index) => fits(parts[index], name)));
  if (!found) return undefined;
  if (found.parts.length > written.length) return "group";
  const path = found.pattern.split(".").map((part, index) => (part === "*" ? (written[index] ?? "") : part));
  return { pattern: found.pattern, key: path.join("."), path };
}

export function parseKey(dotted: string): Key {
  const names = dotted.split(".");
  for (let end = 2; end <= Math.max(names.length, 2); end++) {
    const path = names.length < 2 ? names : [names[0] ?? "", names.slice(1, end).join("."), ...names.slice(end)];
    const key = path.every(Boolean) && keyAt(path);
    if (typeof key === "object") return key;
  }
  const known = Object.keys(definitions).filter((pattern) => !pattern.startsWith("env.WAVE_"));
  throw new ProblemError("invalid", `There is no setting "${dotted}". The keys are ${known.join(", ")}.`);
}
