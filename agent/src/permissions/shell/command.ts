import { realPath } from "../../system/real-paths.ts";
import { FileJudge } from "../files.ts";
import { allowRules, denyRules } from "../rules.ts";
import type { Policy, Verdict } from "../types.ts";
import { ALLOW, ask, deniedBy, strictest } from "../verdicts.ts";
import { fitsStars } from "../wildcards.ts";
import { allows, type CommandPattern, commandPattern, denies, mayDeny } from "./command-rules.ts";
import { effectsOf, onlyReads } from "./effects.ts";
import { optionTable, parseArguments } from "./options.ts";
import { isInert } from "./repository.ts";
import { readScript } from "./script.ts";
import { suggestRule } from "./suggest.ts";
import { TouchJudge } from "./touches.ts";
import type { Part } from "./types.ts";
import { literal, programOf, touching } from "./word.ts";

const MKDIR_OPTIONS = optionTable("-pv --parents --verbose");

/** A command line passes if no deny rule fits a part, no path raises a question, and every part is approved. */
export async function judgeCommand(command: string, policy: Policy): Promise<Verdict> {
  const { parts, doubt } = readScript(command, policy);
  const files = new FileJudge("bash", policy);
  const denials = denyRules(policy, "bash");
  const verdicts: Verdict[] = [];

  for (const rule of denials) {
    const text = rule.pattern ?? "*";
    const pattern = commandPattern(text);
    // Only the whole line can fit a rule such as `curl * | sh`.
    const fitsLine = fitsStars(text, command.trim());
    if (fitsLine || parts.some((part) => denies(pattern, part))) return deniedBy(rule, "This command");
    if (parts.some((part) => mayDeny(pattern, part))) verdicts.push(ask("mayReachDenied"));
  }

  const mayHideDenied = doubt === "opaque" && denials.length + files.denials.write.length > 0;
  if (doubt) verdicts.push(ask(mayHideDenied && policy.mode === "bypassPermissions" ? "mayReachDenied" : "unparsed"));

  const touches = new TouchJudge(files, onlyReads({ parts, doubt }) ? policy.env : undefined);
  for (const part of parts) {
    const elsewhere = touching("look", part.folder === policy.cwd ? [] : [literal(".")]);
    for (const touch of [...effectsOf(part).touches, ...elsewhere]) {
      verdicts.push(await touches.judge(touch, part.folder, programOf(part.words)));
    }
  }

  const objection = strictest(verdicts);
  if (objection.decision === "deny" || policy.mode === "bypassPermissions") return objection;
  const approvals = new Approvals(policy, files);
  for (const part of parts) if (!part.wrapped) verdicts.push(await approvals.judge(part));
  return strictest(verdicts);
}

/** Decides whether a part's program may run. */
class Approvals {
  private readonly policy: Policy;
  private readonly files: FileJudge;
  private readonly patterns: CommandPattern[];
  private readonly inertFolders = new Map<string, Promise<boolean>>();

  constructor(policy: Policy, files: FileJudge) {
    this.policy = policy;
    this.files = files;
    const rules = policy.mode === "plan" ? [] : allowRules(policy, "bash");
    this.patterns = rules.map((rule) => commandPattern(rule.pattern ?? "*"));
  }

  async judge(part: Part): Promise<Verdict> {
    if (this.patterns.some((pattern) => allows(pattern, part))) return ALLOW;
    if (part.passesTo) return this.judge(part.passesTo);
    if (part.outputs.length === 0 && (this.isAcceptedEdit(part) || (await this.isHarmless(part)))) return ALLOW;
    return ask("command", this.policy.mode === "plan" ? undefined : suggestRule(part));
  }

  private isAcceptedEdit({ words: [program, ...args], assignments }: Part): boolean {
    const isMkdir = program?.text === "mkdir" && assignments.length === 0;
    if (this.policy.mode !== "acceptEdits" || !isMkdir) return false;
    // `mkdir -p a/../b` also makes `a`, which is not the path that was judged.
    return (
      parseArguments(args, MKDIR_OPTIONS).understood &&
      !args.some((word) => word.text.replace(/^(\.\.?\/)+/, "").includes(".."))
    );
  }

  private async isHarmless(part: Part): Promise<boolean> {
    if (!effectsOf(part).readOnly) return false;
    if (programOf(part.words) !== "git") return true;
    const folder = realPath(part.folder);
    const inert = this.inertFolders.get(folder) ?? isInert(folder, this.policy.env, this.files.places);
    this.inertFolders.set(folder, inert);
    return inert;
  }
}
