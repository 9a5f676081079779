import * as z from "zod/mini";
import type { ToolSpec } from "../models/types.ts";
import { bash, bashOutput, killShell } from "./bash.ts";
import { askUserQuestion, exitPlanMode, todoWrite } from "./dialogue.ts";
import { edit, write } from "./edit.ts";
import { read } from "./read.ts";
import { glob, grep } from "./search.ts";
import type { Tool } from "./tool.ts";
import { webFetch } from "./web-fetch.ts";

export const builtInTools: Tool[] = [
  read,
  write,
  edit,
  bash,
  bashOutput,
  killShell,
  grep,
  glob,
  webFetch,
  todoWrite,
  askUserQuestion,
  exitPlanMode,
];

const parametersOf = new WeakMap<Tool["schema"], Record<string, unknown>>();

export function toolSpec({ name, description, schema, parameters }: Tool): ToolSpec {
  const known = parameters ?? parametersOf.get(schema) ?? jsonSchema(schema);
  if (!parameters) parametersOf.set(schema, known);
  return { name, description, parameters: known };
}

function jsonSchema(schema: Tool["schema"]): Record<string, unknown> {
  // Gemini rejects `$schema`, and llama.cpp spells every bound out in its grammar.
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
    io: "input",
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
    },
  });
  return parameters;
}
