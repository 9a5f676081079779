import * as z from "zod/mini";
import { bash, bashOutput, killShell } from "./bash.ts";
import { askUserQuestion, exitPlanMode, todoWrite } from "./dialogue.ts";
import { edit, write } from "./edit.ts";
import { read } from "./read.ts";
import { glob, grep } from "./search.ts";
import type { Tool } from "./tool.ts";

/** The order is part of every request, so changing it empties prompt caches. */
export const tools: Tool[] = [
  read,
  write,
  edit,
  bash,
  bashOutput,
  killShell,
  grep,
  glob,
  todoWrite,
  askUserQuestion,
  exitPlanMode,
];

let specs: { name: string; description: string; parameters: Record<string, unknown> }[] | undefined;

export function toolSpecs(): NonNullable<typeof specs> {
  specs ??= tools.map(({ name, description, schema }) => {
    // Gemini rejects `$schema`, and llama.cpp spells every bound out in its grammar.
    const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
      io: "input",
      override: ({ jsonSchema }) => {
        delete jsonSchema.minimum;
        delete jsonSchema.maximum;
      },
    });
    return { name, description, parameters };
  });
  return specs;
}
