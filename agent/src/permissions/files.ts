import { homedir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { entryAt, isWithin, type Location, namesOf, realPath } from "../system/real-paths.ts";
import { allowPattern, hasGlob, type PathPattern } from "./path-pattern.ts";
import { Places } from "./places.ts";
import { allowRules, type FileDenial, fileDenials, ruleProblem } from "./rules.ts";
import type { Policy, Verdict } from "./types.ts";
import { ALLOW, ask, deniedBy } from "./verdicts.ts";

type Kind = "read" | "write";

/** Judges the files that one call of a tool would read or write. */
export class FileJudge {
  readonly places: Places;
  readonly denials: Record<Kind, FileDenial[]>;
  private readonly allowed: Record<Kind, Pick<PathPattern, "covers">[]>;
  private readonly policy: Policy;

  constructor(tool: string, policy: Policy) {
    const allowedBy = (...tools: string[]): Pick<PathPattern, "covers">[] =>
      allowRules(policy, ...tools).map(({ pattern }) =>
        pattern ? allowPattern(pattern, policy.cwd) : { covers: () => true },
      );
    const own = tool === "bash" ? [] : [tool];
    this.policy = policy;
    this.places = new Places(policy);
    this.denials = { read: fileDenials(policy, "read"), write: fileDenials(policy, "write") };
    this.allowed = { read: allowedBy("read", ...own), write: allowedBy("edit", ...own) };
  }

  denial(kind: Kind, { given, real }: Location): Verdict | undefined {
    const found = this.denials[kind].find((denial) => denial.covers(given) || denial.covers(real));
    return found && deniedBy(found.rule, `${kind === "read" ? "Reading" : "Changing"} ${given}`);
  }

  read(location: Location): Verdict {
    const { real } = location;
    const denial = this.denial("read", location);
    if (denial) return denial;
    if (this.places.isPrivate(real)) return ask("protected", undefined, real);
    if (this.places.isReadable(real) || this.places.memoryPart(real) || this.allows("read", real)) return ALLOW;
    return ask("outside", this.readRule(real), real);
  }

  write(location: Location): Verdict {
    const { real } = location;
    const denial = this.denial("write", location);
    if (denial) return denial;
    const { worktree } = this.policy;
    const checkout = [worktree?.checkout, worktree?.repository].find((folder) => folder && isWithin(folder, real));
    if (worktree && checkout && !isWithin(worktree.path, real)) {
      const instead = join(worktree.path, relative(checkout, real));
      return {
        decision: "deny",
        message: `${real} is in the main checkout, and this session works in a worktree. Change ${instead} instead.`,
      };
    }
    const memory = this.places.memoryPart(real);
    if (memory === "notes" && real.endsWith(".md")) return ALLOW;
    if (memory === "instructions")
      return this.policy.mode === "acceptEdits" || this.allows("write", real) ? ALLOW : ask("edit", undefined, real);
    if (this.places.grantsPower(location)) return ask("protected", undefined, real);
    if (this.allows("write", real)) return ALLOW;
    const folder = this.places.folderOf(real);
    if (!folder) return ask("outside", entryAt(real)?.isDirectory() ? undefined : pathRule("Edit", real), real);
    if (this.policy.mode === "acceptEdits") return ALLOW;
    return ask("edit", folder === this.policy.cwd ? "Edit(**)" : pathRule("Edit", folder, "/**"), real);
  }

  private allows(kind: Kind, path: string): boolean {
    return this.allowed[kind].some((pattern) => pattern.covers(path));
  }

  private readRule(path: string): string | undefined {
    const isFolder = entryAt(path)?.isDirectory();
    const folder = isFolder ? path : dirname(path);
    if (!this.isTooWide(folder)) return pathRule("Read", folder, "/**");
    return isFolder ? undefined : pathRule("Read", path);
  }

  /** Top-level folders, those around the home or the project, and the home's dot folders, where credentials live. */
  private isTooWide(folder: string): boolean {
    const home = realPath(homedir());
    const names = namesOf(folder);
    const isDotFolder = isWithin(home, folder) && names.at(-1)?.startsWith(".") === true;
    return names.length < 2 || isDotFolder || isWithin(folder, home) || isWithin(folder, this.policy.cwd);
  }
}

/** Undefined for a path that a rule would read as something else. */
function pathRule(tool: string, path: string, ending = ""): string | undefined {
  const rule = `${tool}(${path.replaceAll(sep, "/")}${ending})`;
  return hasGlob(path) || path !== path.trim() || ruleProblem(rule) ? undefined : rule;
}
