import { parseRule } from "../rules.ts";
import { allows, commandPattern, outputsOf } from "./command-rules.ts";
import type { Part } from "./types.ts";
import { list, programOf, typed } from "./word.ts";
import { isWrapper } from "./wrappers.ts";

/** Subcommands that do the same kind of work whatever arguments follow. Everything else is saved word for word. */
const SCRIPTS = "test build lint typecheck format";
const ROUTINES = new Map(
  Object.entries({
    git: "add commit switch merge cherry-pick",
    npm: "test t ci ls outdated audit",
    pnpm: SCRIPTS,
    yarn: SCRIPTS,
    bun: "test",
    deno: "test lint fmt check",
    cargo: "build test check clippy fmt doc bench",
    go: "build test vet fmt",
    dotnet: "build test restore format",
    swift: "build test",
    mvn: "compile test verify package",
    mvnw: "compile test verify package",
    gradle: "build test check assemble",
    gradlew: "build test check assemble",
  }).map(([program, names]) => [program, list(names)]),
);
const CHECKERS = list("pytest vitest jest mocha tsc eslint biome prettier ruff mypy rspec phpunit");
const PACKAGE_MANAGERS = list("npm pnpm yarn bun");
const INTERPRETER =
  /^(python[\d.]*|node|deno|bun|tsx|ruby|perl|php|lua|pwsh|powershell|osascript|sqlite3|psql|mysql|ssh|source|\.|patch|ed)$/;

/** A narrow rule that allows this part, if there is one. */
export function suggestRule(part: Part): string | undefined {
  const pattern = routine(part) ?? exact(part);
  const rule = parseRule(`Bash(${pattern ?? ""})`);
  return rule.pattern && allows(commandPattern(rule.pattern), part) ? rule.text : undefined;
}

function routine(part: Part): string | undefined {
  const prefix = part.words.slice(0, routineLength(part));
  const isPlain =
    prefix.length > 0 && prefix.every((word) => word.kind === "literal" && /^[\w./:@-]+$/.test(word.source));
  if (!isPlain || part.assignments.length > 0 || part.outputs.length > 0) return undefined;
  return `${prefix.map((word) => word.source).join(" ")} *`;
}

/** How many leading words name the routine; 0 if it is none. */
function routineLength({ words }: Part): number {
  const program = programOf(words);
  const [, second = "", third = ""] = words.map((word) => word.text);
  if (CHECKERS.includes(program)) return 1;
  if (ROUTINES.get(program)?.includes(second) || (program === "npx" && CHECKERS.includes(second))) return 2;
  if (PACKAGE_MANAGERS.includes(program) && second === "run" && /^\w/.test(third)) return 3;
  return /^python[\d.]*$/.test(program) && second === "-m" && [...CHECKERS, "unittest"].includes(third) ? 3 : 0;
}

function exact(part: Part): string | undefined {
  const text = [typed([...part.assignments, ...part.words]), ...outputsOf(part)].join(" ").trim();
  // A star would become a wildcard, and an expansion means something else next time.
  if (/[*$`]|<\(/.test(text)) return undefined;
  // The rule would not cover the code that arrives on standard input.
  const program = programOf(part.words);
  const takesCode = INTERPRETER.test(program) || (isWrapper(program) && program !== "git");
  return takesCode && (part.fed || part.words.length === 1) ? undefined : text;
}
