import { relative } from "node:path";
import type {
  DocumentSymbol,
  Location,
  LocationLink,
  Position,
  SymbolInformation,
  WorkspaceSymbol,
} from "vscode-languageserver-protocol";
import { isWithin } from "../../system/real-paths.ts";
import { clipLine } from "../../tools/clip.ts";
import type { ToolContext, ToolResult } from "../../tools/tool.ts";
import { pathOf, sourceOf } from "./documents.ts";

const MOST_PLACES = 200;

/** In the order of the protocol's numbers, which start at 1. */
const KINDS = (
  "file module namespace package class method property field constructor enum interface function variable constant " +
  "string number boolean array object key null member struct event operator parameter"
).split(" ");

export type Found = Location | LocationLink | DocumentSymbol | SymbolInformation | WorkspaceSymbol;

interface Place {
  uri: string;
  start?: Position;
  /** Without one, the line itself is shown. */
  label?: string;
}

export const linesOf = (source: string): string[] => source.split(/\r\n?|\n/);

function placesOf(found: Found, asked: string, parent = ""): Place[] {
  if ("targetUri" in found) return [{ uri: found.targetUri, start: found.targetSelectionRange.start }];
  if (!("name" in found)) return [{ uri: found.uri, start: found.range.start }];
  const kind = KINDS[found.kind - 1] ?? "symbol";
  if ("location" in found) {
    const { location, name, containerName } = found;
    const label = `${kind} ${containerName ? `${containerName}.` : ""}${name}`;
    return [{ uri: location.uri, start: "range" in location ? location.range.start : undefined, label }];
  }
  const name = parent + found.name;
  return [
    { uri: asked, start: found.selectionRange.start, label: `${kind} ${name}` },
    ...(found.children ?? []).flatMap((child) => placesOf(child, asked, `${name}.`)),
  ];
}

/** One line for each place. Files that a rule hides are left out, and only what Read could open unasked is quoted. */
export async function listPlaces(found: Found[], asked: string, context: ToolContext): Promise<ToolResult> {
  const isHidden = context.hiddenFiles();
  const places = found
    .flatMap((each) => placesOf(each, asked))
    .map((place) => ({ ...place, path: pathOf(place.uri) }))
    .filter(({ path }) => !path || !isHidden(path));
  const quotable = async (path: string): Promise<string[]> =>
    (await context.mayRead(path)) ? linesOf(context.secrets.mask(await sourceOf(path).catch(() => ""))) : [];
  const lines: string[] = [];
  for (const [uri, group] of Map.groupBy(places.slice(0, MOST_PLACES), (place) => place.uri)) {
    const path = group[0]?.path;
    const name = path && isWithin(context.cwd, path) ? relative(context.cwd, path) : (path ?? uri);
    const source = path && group.some(({ label }) => !label) ? await quotable(path) : [];
    for (const { start, label = source[start?.line ?? 0]?.trim() ?? "" } of group)
      lines.push(`${name}${start ? `:${start.line + 1}:${start.character + 1}` : ""} ${clipLine(label, 200)}`.trim());
  }
  if (places.length > lines.length) lines.push(`and ${places.length - lines.length} more`);
  return { text: lines.join("\n") || "The language server found nothing.", detail: { count: places.length } };
}
