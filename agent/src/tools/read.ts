import * as z from "zod/mini";
import { resolvePath } from "../system/paths.ts";
import { count, filePath } from "./fields.ts";
import { realTarget, requireSameTarget } from "./files/disk.ts";
import { PAGE_LINES } from "./files/page.ts";
import type { Tool } from "./tool.ts";

const ReadInput = z.object({
  file_path: filePath,
  offset: count("The line to start at, counted from 1"),
  limit: count("How many lines"),
});

export const read: Tool<z.infer<typeof ReadInput>> = {
  name: "Read",
  description:
    `Shows up to ${PAGE_LINES} lines of a text file, each after its number and a tab, which are not part of the ` +
    "file. Also shows PNG, JPEG, GIF and WebP images.",
  schema: ReadInput,
  concurrent: true,
  access: ({ file_path }, cwd) => ({ kind: "read", path: resolvePath(cwd, file_path) }),
  prepare: ({ file_path, ...range }, context) => {
    const path = resolvePath(context.cwd, file_path);
    const target = realTarget(path);
    return {
      run: async () => {
        const { viewFile } = await import("./files/view.ts");
        const unsaved = await context.unsaved?.(path);
        requireSameTarget(path, target);
        return viewFile(path, range, context, unsaved);
      },
    };
  },
};
