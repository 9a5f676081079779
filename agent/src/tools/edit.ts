import * as z from "zod/mini";
import { resolvePath } from "../system/paths.ts";
import { filePath, flag, text } from "./fields.ts";
import type { Tool } from "./tool.ts";

const WriteInput = z.object({ file_path: filePath, content: z.string() });

export const write: Tool<z.infer<typeof WriteInput>> = {
  name: "Write",
  description:
    "Creates a file and its folders, or replaces all of a file that you have Read. For a part of a file, use Edit.",
  schema: WriteInput,
  access: ({ file_path }, cwd) => ({ kind: "write", path: resolvePath(cwd, file_path) }),
  prepare: async ({ file_path, content }, context) => {
    const { prepareWrite } = await import("./files/change.ts");
    return prepareWrite(resolvePath(context.cwd, file_path), content, context);
  },
};

const EditInput = z.object({
  file_path: filePath,
  old_string: text("The text as it stands in the file, without line numbers"),
  new_string: text("What takes its place"),
  replace_all: flag("Replace every occurrence"),
});

export const edit: Tool<z.infer<typeof EditInput>> = {
  name: "Edit",
  description:
    "Replaces text in a file. old_string must occur exactly once, so include enough of its surroundings. " +
    "The file's line endings and encoding are kept for you.",
  schema: EditInput,
  access: ({ file_path }, cwd) => ({ kind: "write", path: resolvePath(cwd, file_path) }),
  prepare: async ({ file_path, old_string, new_string, replace_all = false }, context) => {
    const { prepareEdit } = await import("./files/change.ts");
    const replacement = { from: old_string, to: new_string, all: replace_all };
    return prepareEdit(resolvePath(context.cwd, file_path), replacement, context);
  },
};
