import { basename, dirname, join } from "node:path";
import { entryAt, realPath } from "../system/real-paths.ts";
import { domainPattern } from "./domains.ts";
import { denyPattern, type PathPattern, pathPatternProblem } from "./path-pattern.ts";
import { Places } from "./places.ts";
import type { Policy } from "./types.ts";

export interface Rule {
  /** As the user typed it. */
  text: string;
  /** In lower case; empty if it cannot be told. */
  tool: string;
  /** Without one, the rule is about every call of the tool. */
  pattern?: string;
  problem?: string;
}

export interface FileDenial extends PathPattern {
  rule: Rule;
}

const LONGEST_RULE = 2000;
const READ_TOOLS = ["read", "grep", "glob"];
const WRITE_TOOLS = ["edit", "write"];
const EVERYWHERE: PathPattern = { covers: () => true, reachesInto: () => true };

/** A rule with a problem has no pattern, so as a deny rule it shuts the whole tool. */
export function parseRule(text: string): Rule {
  const [, name = "", rest = ""] = /^(mcp__[\w*-]*|[\w-]*)\s*(.*)$/is.exec(text.trim()) ?? [];
  const tool = name.toLowerCase();
  if (tool && !rest) return { text, tool };
  const pattern = /^\((.*)\)$/s.exec(rest)?.[1]?.trim();
  if (!tool || pattern === undefined) return { text, tool, problem: "a rule has the form Tool or Tool(pattern)" };
  const problem = patternProblem(tool, pattern);
  return problem ? { text, tool, problem } : { text, tool, pattern };
}

function patternProblem(tool: string, pattern: string): string | undefined {
  if (!pattern) return "the parentheses are empty";
  if (pattern.length > LONGEST_RULE) return `it is longer than ${LONGEST_RULE} characters`;
  if (["bash", "agent", "task", "skill"].includes(tool)) return undefined;
  if (tool === "webfetch")
    return domainPattern(pattern) ? undefined : "it takes domain:example.com or domain:*.example.com";
  if ([...READ_TOOLS, ...WRITE_TOOLS].includes(tool)) return pathPatternProblem(pattern);
  return "only Bash, WebFetch, Agent, Skill, Read, Grep, Glob, Edit and Write take a pattern";
}

/** Why a rule cannot be understood, as a clause that can follow a colon. */
export function ruleProblem(rule: string): string | undefined {
  return parseRule(rule).problem;
}

export function allowRules(policy: Policy, ...tools: string[]): Rule[] {
  return policy.rules.allow.map(parseRule).filter((rule) => !rule.problem && tools.includes(rule.tool));
}

export function denyRules(policy: Policy, ...tools: string[]): Rule[] {
  return policy.rules.deny.map(parseRule).filter((rule) => tools.includes(rule.tool));
}

/** The deny rules that bind a read or a write, whichever tool makes it. What may not be read may not be written. */
export function fileDenials(policy: Policy, kind: "read" | "write"): FileDenial[] {
  // A bare Grep or Glob switches that tool off and says nothing about files.
  const ofReads = denyRules(policy, ...READ_TOOLS).filter((rule) => rule.pattern || rule.tool === "read");
  const rules = kind === "read" ? ofReads : [...ofReads, ...denyRules(policy, ...WRITE_TOOLS)];
  return rules.map((rule) => ({ rule, ...(rule.pattern ? denyPattern(rule.pattern, policy.cwd) : EVERYWHERE) }));
}

/** A test for the results of one search: denied files and Wavedeck's private ones stay out of them. */
export function hiddenFiles(policy: Policy): (absolutePath: string) => boolean {
  const denials = fileDenials(policy, "read");
  const places = new Places(policy);
  const realFolders = new Map<string, string>();
  const isDenied = (path: string): boolean => denials.some((denial) => denial.covers(path));
  return (path) => {
    const folder = realFolders.get(dirname(path)) ?? realPath(dirname(path));
    realFolders.set(dirname(path), folder);
    const real = entryAt(path)?.isSymbolicLink() ? realPath(path) : join(folder, basename(path));
    return places.isPrivate(real) || isDenied(path) || (real !== path && isDenied(real));
  };
}
