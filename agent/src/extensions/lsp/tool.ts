import * as z from "zod/mini";
import { resolvePath } from "../../system/paths.ts";
import { count, filePath, text } from "../../tools/fields.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Sources } from "../servers/declared.ts";
import type { Lease } from "../servers/lease.ts";

const Question = z.object({
  operation: z.enum([
    "goToDefinition",
    "goToImplementation",
    "findReferences",
    "hover",
    "documentSymbol",
    "workspaceSymbol",
  ]),
  filePath,
  line: count("Counted from 1"),
  character: count("Counted from 1"),
  query: z.optional(text("The name on that line, in place of character. For workspaceSymbol, what to look for")),
});
export type Question = z.infer<typeof Question>;

export const lspTool = (lease: Lease, sources: Sources, endings: string[]): Tool<Question> => ({
  name: "LSP",
  description: `Asks the language server of a file, which is more exact than Grep. For: ${endings.join(" ")}`,
  schema: Question,
  concurrent: true,
  access: (question, cwd) => ({ kind: "read", path: resolvePath(cwd, question.filePath) }),
  prepare: (question, context) => ({
    run: async () => (await import("./answer.ts")).answer(lease, sources, question, context),
  }),
});
