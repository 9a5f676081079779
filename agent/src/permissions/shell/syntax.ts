import type * as Bash from "unbash";
import { expandText, expandWord, type Scope } from "./expand.ts";
import type { Part, Script, Word } from "./types.ts";
import { isKnown } from "./word.ts";

/** These change how a program prints or which settings it picks, never what it loads or runs. */
const HARMLESS_ASSIGNMENT =
  /^(?:(?:CI|NODE_ENV|DEBUG|LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|NO_COLOR|FORCE_COLOR|RUST_LOG|RUST_BACKTRACE|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=[\w.,:*+-]*|(?:GIT_)?PAGER=(?:cat)?)$/;

export const isHarmless = (assignment: Word): boolean =>
  isKnown(assignment) && HARMLESS_ASSIGNMENT.test(assignment.text);

/** Why a node cannot be judged by the commands and files that it names. */
export function doubtAbout(node: Bash.SyntaxNode): Script["doubt"] {
  switch (node.type) {
    case "Script":
      return node.errors?.length ? "opaque" : undefined;
    case "CommandExpansion":
    case "ProcessSubstitution":
      // `${ command; }` runs in the shell itself, where it can change the folder.
      return node.script ? (node.text.startsWith("${") ? "unsupported" : undefined) : "opaque";
    case "ArithmeticExpansion":
      // A variable in arithmetic is evaluated in turn, and can assign or run a command.
      return /^\$[\d\s()+*/%-]*$/.test(node.text) ? undefined : "unsupported";
    case "ParameterExpansion": {
      const { prefix, index, operation } = node;
      const onlyReads = !operation || operation.type === "Remove" || /^:?[-+]$/.test(operation.operator);
      return onlyReads && !index && prefix !== "!" ? undefined : "unsupported";
    }
    case "Redirect":
    case "HereDoc":
    case "HereString":
      return isPlainRedirect(node) ? undefined : "unsupported";
    case "Assignment":
      return node.index || node.value.type === "ArrayValue" ? "unsupported" : undefined;
    case "Function":
    case "Coproc":
    case "Select":
    case "ArithmeticFor":
    case "ArithmeticCommand":
    case "TestCommand":
    case "ExtendedGlob":
      return "unsupported";
    default:
      return undefined;
  }
}

const duplicates = ({ operator, target }: Bash.Redirect): boolean =>
  operator.endsWith("&") && /^(\d+-?|-)$/.test(target?.value ?? "");

/** Other descriptors could turn a file that was opened for reading into the one that `/dev/stdout` writes. */
function isPlainRedirect(node: Bash.Redirection): boolean {
  const descriptor = node.descriptor && (node.descriptor.type === "FileDescriptor" ? node.descriptor.value : -1);
  if (node.type !== "Redirect" || node.operator === "<") return !descriptor;
  if (node.operator.startsWith("<") || descriptor === -1 || descriptor === 0) return false;
  return !duplicates(node) || /^[12-]$/.test(node.target?.value ?? "");
}

export function expandAssignment(node: Bash.Assignment, scope: Scope): Word {
  if (node.value.type === "ArrayValue") return { text: node.text, source: node.text, kind: "unknown" };
  const value = expandText(node.value, scope);
  return { text: `${node.name}${node.append ? "+" : ""}=${value.text}`, source: node.text, kind: value.kind };
}

export function expandRedirects(
  nodes: readonly Bash.Redirection[],
  scope: Scope,
): Pick<Part, "inputs" | "outputs" | "document"> {
  const result: Pick<Part, "inputs" | "outputs" | "document"> = { inputs: [], outputs: [] };
  for (const node of nodes) {
    const text = node.type === "HereDoc" ? node.body : node.target;
    if (!text) continue;
    if (node.type !== "Redirect") {
      // One document with an unknown variable is enough to print it.
      if (result.document?.kind !== "unknown") result.document = expandText(text, scope);
    } else if (node.target && !duplicates(node)) {
      const operator = node.operator.endsWith(">>") ? ">>" : ">";
      for (const target of expandWord(node.target, scope)) {
        if (node.operator === "<") result.inputs.push(target);
        else if (!/^\/dev\/(null|stdout|stderr)$/.test(target.text)) result.outputs.push({ operator, target });
      }
    }
  }
  return result;
}
