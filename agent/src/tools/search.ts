import * as z from "zod/mini";
import type { Access } from "../permissions/types.ts";
import { resolvePath } from "../system/paths.ts";
import { count, flag, text } from "./fields.ts";
import { DEFAULT_RESULTS } from "./search/results.ts";
import type { Tool } from "./tool.ts";

const access = ({ path = "" }: { path?: string }, cwd: string): Access => ({
  kind: "read",
  path: resolvePath(cwd, path),
});

const GrepInput = z.object({
  pattern: text("A ripgrep regular expression"),
  path: z.optional(text("A file or folder; the working folder unless given")),
  glob: z.optional(text("Only files that match, as in Glob")),
  type: z.optional(text("Only this ripgrep file type, such as py or ts")),
  output_mode: z.optional(z.enum(["files_with_matches", "content", "count"])),
  "-i": flag("Ignore case"),
  "-A": count("Lines after each match"),
  "-B": count("Lines before"),
  "-C": count("Lines on both sides"),
  multiline: flag("Let a match, and the dot, span lines"),
  head_limit: count(`Most lines to return; ${DEFAULT_RESULTS} unless given`),
});
export type GrepInput = z.infer<typeof GrepInput>;

export const grep: Tool<GrepInput> = {
  name: "Grep",
  description:
    "Searches the contents of files, leaving out what git ignores. Lists the files that match; " +
    "output_mode content gives path:line:text instead.",
  schema: GrepInput,
  concurrent: true,
  access,
  prepare: (input, context) => ({ run: async () => (await import("./search/find.ts")).findText(input, context) }),
};

const GlobInput = z.object({
  pattern: text("Relative to path, such as src/**/*.{ts,tsx}. With no slash it matches names at any depth"),
  path: z.optional(text("A folder; the working folder unless given")),
});
export type GlobInput = z.infer<typeof GlobInput>;

export const glob: Tool<GlobInput> = {
  name: "Glob",
  description: "Lists the files whose paths match a pattern, sorted by path, leaving out what git ignores.",
  schema: GlobInput,
  concurrent: true,
  access,
  prepare: (input, context) => ({ run: async () => (await import("./search/find.ts")).findNames(input, context) }),
};
