import { quote } from "shlex";

const TOKEN = /\\.|\$['({]|<<<?|\(\(|(?<![^\s;&|(])#|["'`(){}\n]|\$$/gs;
/** Each has rules of quoting of its own, which are not followed here. */
const OBSCURE = ["<<", "`", "$'", "((", "$"];
const PLAIN = /^[\p{L}\p{N} _.,:/@+=-]*$/u;

/** What a shell is inside of after reading this much: a quote, a comment, a substitution, or nothing. */
function enclosure(start: string): string | undefined {
  const open: string[] = [];
  for (const { 0: token, index } of start.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (inner === "'" || inner === "#") {
      if (token.endsWith(inner === "#" ? "\n" : "'")) open.pop();
    } else if (token === inner) open.pop();
    else if (token === "$(" && start[index + 2] !== "(") open.push(")");
    else if (token === "${") open.push("}");
    else if (token === "$(" || (inner === '"' ? "`$".includes(token) : OBSCURE.includes(token))) return "obscure";
    else if (inner !== '"' && ["(", "'", '"', "#"].includes(token)) open.push(token === "(" ? ")" : token);
  }
  return open.includes("}") ? "obscure" : open.at(-1);
}

/** Writes a value so that it stays text after this `start` of a command. Outside of quotes it is these `words`. */
export function asShellText(start: string, value: string, words: string[]): string {
  switch (enclosure(start)) {
    case "'":
      return value.replaceAll("'", "'\\''");
    case '"':
      return value.replace(/[\\"$`]/g, "\\$&");
    case "#":
      return "";
    case "obscure":
      if (PLAIN.test(value)) return value;
      throw new Error(
        "A command puts the arguments where quoting cannot keep them text, as in a here-document. Use only letters, digits, spaces and _ . , : / @ + = -",
      );
    default:
      return words.map(quote).join(" ");
  }
}

export const inSingleQuotes = (start: string): boolean => enclosure(start) === "'";
