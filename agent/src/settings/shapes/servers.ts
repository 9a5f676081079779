import * as z from "zod/mini";

export const McpServer = z.looseObject({ command: z.optional(z.string()), url: z.optional(z.string()) });
export const LspServer = z.looseObject({ command: z.string(), extensionToLanguage: z.record(z.string(), z.string()) });
