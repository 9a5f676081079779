import { applyEdits, createScanner, type Edit, findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

/*
 * Edits of valid JSON with comments that touch nothing but their own value. The parser's `modify` would lay out the
 * neighbouring lines anew, and take their comments along.
 */

type Path = (string | number)[];

const endOf = (node: Node): number => node.offset + node.length;
const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? "";
const lineBreak = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });

export function nodeAt(text: string, path: Path): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Sets a value, creating the objects around it. An index past the end of a list appends. */
export function setAt(text: string, path: Path, value: unknown): string {
  const node = nodeAt(text, path);
  if (node) return applyEdits(text, [{ offset: node.offset, length: node.length, content: JSON.stringify(value) }]);
  const name = path.at(-1);
  if (name === undefined) {
    const eol = lineBreak(text);
    return `${text.trimEnd()}${text.trim() && eol}${JSON.stringify(value, null, 2).replaceAll("\n", eol)}${eol}`;
  }
  const parent = nodeAt(text, path.slice(0, -1));
  const isIndex = typeof name === "number";
  if (parent?.type === (isIndex ? "array" : "object")) {
    return append(text, parent, isIndex ? "" : `${JSON.stringify(name)}: `, value);
  }
  return setAt(text, path.slice(0, -1), isIndex ? [value] : { [name]: value });
}

function append(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1);
  if (last && lineStart(text, last.offset) <= parent.offset) {
    return applyEdits(text, [insertion(endOf(last), `, ${label}${JSON.stringify(value)}`)]);
  }
  const eol = lineBreak(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + unit;
  const line = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", eol + indent);
  // After any comment that follows the last value.
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const closing = last || text.slice(at, endOf(parent)).includes("\n") ? "" : eol + outer;
  if (!last) return applyEdits(text, [insertion(at, line + closing)]);
  if (commaAfter(text, last) !== undefined) return applyEdits(text, [insertion(at, `${line},`)]);
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${line}${text.slice(at)}`;
}

export function removeAt(text: string, path: Path): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const comma = commaAfter(text, node) ?? commaAfter(text, siblings[siblings.indexOf(node) - 1]);
  let [start, end] = [node.offset, comma === endOf(node) ? comma + 1 : endOf(node)];
  const restOfLine = /^[ \t]*\r?\n/.exec(text.slice(end))?.[0];
  if (restOfLine && !text.slice(lineStart(text, start), start).trim()) {
    [start, end] = [lineStart(text, start), end + restOfLine.length];
  } else if (comma === start - 2 && text[start - 1] === " ") start--;
  else if (comma === end - 1 && text[end] === " ") end++;
  const edits: Edit[] = [{ offset: start, length: end - start, content: "" }];
  if (comma !== undefined && comma !== endOf(node)) edits.push({ offset: comma, length: 1, content: "" });
  return applyEdits(text, edits);
}
