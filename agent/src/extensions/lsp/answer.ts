import { toProblem } from "@wavedeck/protocol";
import type { Hover, Position } from "vscode-languageserver-protocol";
import { resolvePath } from "../../system/paths.ts";
import { clipLine } from "../../tools/clip.ts";
import type { ToolContext, ToolResult } from "../../tools/tool.ts";
import type { Sources } from "../servers/declared.ts";
import type { Lease } from "../servers/lease.ts";
import { sourceOf, uriOf } from "./documents.ts";
import { type Found, linesOf, listPlaces } from "./places.ts";
import { holdLanguageServer, mayRun, serverFor } from "./servers.ts";
import type { Question } from "./tool.ts";

const ANSWER_MS = 30_000;
const LONGEST_HOVER = 8000;

const methods: Record<Question["operation"], string> = {
  goToDefinition: "textDocument/definition",
  goToImplementation: "textDocument/implementation",
  findReferences: "textDocument/references",
  hover: "textDocument/hover",
  documentSymbol: "textDocument/documentSymbol",
  workspaceSymbol: "workspace/symbol",
};

export async function answer(
  lease: Lease,
  sources: Sources,
  question: Question,
  context: ToolContext,
): Promise<ToolResult> {
  const { operation } = question;
  const path = resolvePath(context.cwd, question.filePath);
  const server = serverFor(sources, path);
  if (!server) throw new Error(`No language server is set up for ${path}.`);
  if (!mayRun(server, sources))
    throw new Error("Language servers run a project's own code, so the user must first trust this folder.");
  const params = paramsOf(question, path, await sourceOf(path));
  const found = await holdLanguageServer(lease, sources, server)
    .about(path, context.signal)
    .then(({ link }) => link.request(methods[operation], params, ANSWER_MS, context.signal))
    .catch((error) => {
      throw new Error(`The language server ${server.name} gave no answer. ${toProblem(error).message}`);
    });
  if (operation === "hover") return { text: clipLine(hoverText(found as Hover | null), LONGEST_HOVER) };
  return listPlaces([found ?? []].flat() as Found[], uriOf(path), context);
}

function paramsOf(question: Question, path: string, source: string): object {
  const { operation, query } = question;
  const textDocument = { uri: uriOf(path) };
  if (operation === "workspaceSymbol") return { query: query ?? "" };
  if (operation === "documentSymbol") return { textDocument };
  const position = positionOf(question, linesOf(source));
  return { textDocument, position, ...(operation === "findReferences" && { context: { includeDeclaration: true } }) };
}

/** Models miscount columns, so a name on the line will do. */
function positionOf({ operation, line, character, query }: Question, lines: string[]): Position {
  const text = lines[(line ?? 0) - 1];
  if (!line || text === undefined) throw new Error(`${operation} needs a line from 1 to ${lines.length}.`);
  if (character && !query) return { line: line - 1, character: Math.min(character - 1, text.length) };
  if (!query) throw new Error(`${operation} needs the name as query, or its character.`);
  const start = text.search(new RegExp(`(?<![\\p{ID_Continue}$])${RegExp.escape(query)}(?![\\p{ID_Continue}$])`, "u"));
  if (start < 0) throw new Error(`Line ${line} does not hold "${query}". It is: ${clipLine(text.trim(), 200)}`);
  return { line: line - 1, character: start + query.lastIndexOf(".") + 1 };
}

function hoverText(hover: Hover | null): string {
  const parts = [hover?.contents ?? []].flat().map((part) => (typeof part === "string" ? part : part.value));
  return parts.join("\n\n").trim() || "The language server knows nothing about this place.";
}
