import { homedir } from "node:os";
import type * as Bash from "unbash";
import { forEachChild, parse } from "unbash";
import { locate, realPath } from "../../system/real-paths.ts";
import type { Policy } from "../types.ts";
import { Budget, COST, TooComplex } from "./budget.ts";
import { expandWord, type Scope } from "./expand.ts";
import { doubtAbout, expandAssignment, expandRedirects, isHarmless } from "./syntax.ts";
import type { Part, Script, Word } from "./types.ts";
import { isKnown, literal } from "./word.ts";
import { innerCommands } from "./wrappers.ts";

const LONGEST_COMMAND = 100_000;
/** In levels of the syntax tree, of which a substitution takes about five. */
const DEEPEST_NESTING = 100;
const MOST_FOLDERS = 16;

interface Context {
  /** Every folder that the shell may be in. */
  folders: string[];
  depth: number;
  fed: boolean;
  wrapped: boolean;
}

/** Where the shell may be after a command, by how that ends. */
interface Exits {
  succeeded: string[];
  failed: string[];
}

const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];
const anywhere = ({ succeeded, failed }: Exits): string[] => union(succeeded, failed);
const staying = (folders: string[]): Exits => ({ succeeded: folders, failed: folders });

/** Lists every simple command that a command line may run. */
export function readScript(command: string, policy: Policy): Script {
  const reader = new ScriptReader(policy);
  try {
    reader.source(command, { folders: [policy.cwd], depth: 0, fed: false, wrapped: false });
  } catch (error) {
    if (!(error instanceof TooComplex)) throw error;
    reader.script.doubt = "opaque";
  }
  return reader.script;
}

class ScriptReader {
  readonly script: Script = { parts: [] };
  private readonly budget = new Budget();
  private readonly variables = new Map<string, string>();
  private readonly env: Policy["env"];

  constructor(policy: Policy) {
    this.env = policy.env;
  }

  source(text: string, context: Context): Exits {
    if (text.length > LONGEST_COMMAND) throw new TooComplex();
    this.budget.spend(text.length);
    // Bash joins continued lines before it looks for tokens, so one that splits a token may be parsed otherwise.
    if (/\0|[^ ]\\\n/.test(text)) this.doubt("opaque");
    return this.visit(parse(text), context);
  }

  private doubt(doubt: Script["doubt"]): void {
    if (doubt && this.script.doubt !== "opaque") this.script.doubt = doubt;
  }

  private scope(folder: string): Scope {
    return { folder, home: this.env.HOME ?? homedir(), variables: this.variables, budget: this.budget };
  }

  private deeper(context: Context): Context {
    this.budget.spend(COST.node);
    if (context.depth > DEEPEST_NESTING || context.folders.length > MOST_FOLDERS) throw new TooComplex();
    return { ...context, depth: context.depth + 1 };
  }

  private visit(node: Bash.SyntaxNode, outer: Context): Exits {
    const context = this.deeper(outer);
    this.doubt(doubtAbout(node));
    switch (node.type) {
      case "Command":
        this.children(node, context);
        return this.command(node, context);
      case "Redirected":
        for (const redirect of node.redirects) this.visit(redirect, context);
        for (const folder of context.folders) this.add(this.part(folder, node.redirects, context), context);
        return this.visit(node.command, { ...context, fed: true });
      case "AndOr":
        return this.chain(node, context);
      case "Pipeline": {
        const exits = node.commands.map((stage, index) =>
          this.visit(stage, { ...context, fed: context.fed || index > 0 }),
        );
        return staying(union(context.folders, ...exits.slice(-1).map(anywhere)));
      }
      case "Subshell":
      case "CommandExpansion":
      case "ProcessSubstitution":
        this.children(node, node.type === "ProcessSubstitution" ? { ...context, fed: true } : context);
        return staying(context.folders);
      case "For":
      case "While":
        return this.loop(node, context);
      default:
        return staying(this.children(node, context));
    }
  }

  /** Any child may be skipped or fail, so each may start wherever an earlier one started or ended. */
  private children(node: Bash.SyntaxNode, context: Context): string[] {
    let { folders } = context;
    forEachChild(node, (child) => {
      folders = union(folders, anywhere(this.visit(child, { ...context, folders })));
    });
    return folders;
  }

  private chain(node: Bash.AndOr, context: Context): Exits {
    let exits: Exits = { succeeded: context.folders, failed: [] };
    for (const [index, command] of node.commands.entries()) {
      const onFailure = node.operators[index - 1] === "||";
      const next = this.visit(command, { ...context, folders: onFailure ? exits.failed : exits.succeeded });
      exits = {
        succeeded: union(next.succeeded, onFailure ? exits.succeeded : []),
        failed: union(next.failed, onFailure ? [] : exits.failed),
      };
    }
    return exits;
  }

  /** Reads the body of a `for` once per value if they are known, and any other loop once. */
  private loop(node: Bash.For | Bash.While, context: Context): Exits {
    const name = node.type === "For" ? node.name.value : undefined;
    // Upper-case and exported variables steer the shell and its programs, and an outer loop's value would go stale.
    if (name && (!/^[a-z][a-z\d_]*$/.test(name) || name in this.env || this.variables.has(name)))
      this.doubt("unsupported");
    const words = node.type === "For" ? (node.wordlist ?? []) : [];
    const values = context.folders.flatMap((folder) => words.flatMap((word) => expandWord(word, this.scope(folder))));
    let folders = context.folders;
    if (name && values.length > 0 && values.every(isKnown)) {
      for (const word of words) this.visit(word, context);
      for (const value of values) {
        this.variables.set(name, value.text);
        folders = union(folders, anywhere(this.visit(node.body, { ...context, folders })));
      }
      this.variables.delete(name);
    } else {
      folders = this.children(node, context);
      if (folders.length > context.folders.length) this.doubt("unsupported");
    }
    // The names that a glob turns up are read, even if the body only prints them.
    const inputs = values.filter((value) => value.kind === "match");
    for (const folder of context.folders)
      this.add({ ...this.part(folder, [], context), inputs, wrapped: true }, context);
    return staying(folders);
  }

  private part(folder: string, redirects: readonly Bash.Redirection[], { fed, wrapped }: Context): Part {
    const streams = expandRedirects(redirects, this.scope(folder));
    const isFed = fed || streams.inputs.length > 0 || streams.document !== undefined;
    return { folder, assignments: [], words: [], ...streams, fed: isFed, wrapped };
  }

  private command(node: Bash.Command, context: Context): Exits {
    const exits = context.folders.map((folder) => {
      const scope = this.scope(folder);
      const assignments = node.prefix
        .filter((one) => one.type === "Assignment")
        .map((one) => expandAssignment(one, scope));
      const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((one) =>
        one.type === "Word" ? expandWord(one, scope) : expandAssignment(one, scope),
      );
      const risky = assignments.filter((assignment) => !isHarmless(assignment));
      return this.add({ ...this.part(folder, node.redirects, context), assignments: risky, words }, context);
    });
    return { succeeded: union(...exits.map((one) => one.succeeded)), failed: union(...exits.map((one) => one.failed)) };
  }

  /** Records a part and whatever it runs in turn. */
  private add(part: Part, outer: Context): Exits {
    const context = { ...this.deeper(outer), folders: [part.folder], fed: part.fed, wrapped: true };
    this.budget.spend(COST.word + part.words.length * COST.node);
    this.script.parts.push(part);
    const [program] = part.words;
    if (program && program.kind !== "literal") this.doubt("opaque");
    if (/^(cd|pushd|popd)$/.test(program?.text ?? ""))
      return { succeeded: this.destinations(part), failed: [part.folder] };

    const exits = innerCommands(part).map((inner) => {
      if ("script" in inner) {
        if (inner.script.kind !== "literal") this.doubt("opaque");
        return this.source(inner.script.text, context);
      }
      if (inner.folders?.some((word) => word.kind !== "literal")) this.doubt("opaque");
      const folder = (inner.folders ?? []).reduce((from, word) => locate(from, word.text).real, part.folder);
      const start = Math.max(
        0,
        inner.words.findIndex((word) => !/^\w+=/.test(word.text)),
      );
      const assignments = [...part.assignments, ...inner.words.slice(0, start).filter((word) => !isHarmless(word))];
      const next: Part = {
        ...part,
        folder,
        assignments,
        words: inner.words.slice(start),
        passesTo: undefined,
        wrapped: true,
      };
      // Only `env` reads assignments, and a wrapper that is given by a path could be any program.
      if (inner.passed && /^\w+$/.test(program?.text ?? "") && (start === 0 || program?.text === "env"))
        part.passesTo = next;
      return this.add(next, context);
    });
    const inThisShell = /^(eval|command|builtin)$/.test(program?.text ?? "");
    return staying(union([part.folder], ...(inThisShell ? exits.map(anywhere) : [])));
  }

  private destinations({ words: [program, ...args], folder }: Part): string[] {
    const operands = args.filter((word) => !/^(--|-[LP])$/.test(word.text));
    const target: Word = operands[0] ?? literal(this.scope(folder).home);
    const searchesPath = Boolean(this.env.CDPATH) && !/^(\.{0,2}\/|\.\.?$)/.test(target.text);
    const usesStack = program?.text !== "cd" && operands.length === 0;
    if (target.kind !== "literal" || /^[-+]/.test(target.text) || operands.length > 1 || searchesPath || usesStack) {
      this.doubt("opaque");
    }
    // `cd` drops `..` before following links, unless that fails or `-P` is given.
    const { given, real } = locate(folder, target.text);
    return realPath(given) === real && operands.length === args.length ? [given] : union([given, real]);
  }
}
