import * as z from "zod/mini";
import { aliases, definitionOf, definitions, type Pattern } from "./definitions.ts";

type Schema = z.core.JSONSchema.BaseSchema;

/** For editors, from the same definitions that read the files. Other tools' keys are allowed. */
export function settingsJsonSchema(): Schema {
  const root: Schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Wavedeck settings",
    type: "object",
  };
  for (const spelling of [...Object.keys(definitions), ...Object.keys(aliases)]) {
    const { schema, about, list } = definitionOf(aliases[spelling] ?? (spelling as Pattern));
    const { $schema: _, ...one } = z.toJSONSchema(schema, { io: "input", target: "draft-07" });
    const leaf = spelling.split(".").reduce(childOf, root);
    Object.assign(leaf, { description: about }, list ? { type: "array", items: one } : one);
  }
  return root;
}

function childOf(parent: Schema, name: string): Schema {
  parent.type = "object";
  if (name === "*") {
    parent.additionalProperties ??= {};
    return parent.additionalProperties as Schema;
  }
  parent.properties ??= {};
  parent.properties[name] ??= {};
  return parent.properties[name] as Schema;
}
