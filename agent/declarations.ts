import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";
import { isolatedDeclarationSync } from "rolldown/experimental";
import * as z from "zod/mini";
import { Answer, Ask, apis, Item, Mode, SessionEvent, SessionState, Usage } from "../shared-protocol/src/index.ts";

type Schema = z.core.JSONSchema.BaseSchema;

/** The protocol's types that the library names. They are spelled out, so that a consumer needs no zod. */
const shapes = { Answer, Api: z.enum(apis), Ask, Item, PermissionMode: Mode, SessionEvent, SessionState, Usage };

function typeOf(schema: Schema | boolean | undefined): string {
  if (typeof schema !== "object") return "unknown";
  const { $ref, type, items, properties, required = [] } = schema;
  if ($ref) return $ref;
  const literals = schema.const === undefined ? schema.enum : [schema.const];
  if (literals) return literals.map((literal) => JSON.stringify(literal)).join(" | ");
  const choices =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(type) && type.map((one) => ({ ...schema, type: one })));
  if (choices) return choices.map(typeOf).join(" | ");
  if (type === "array") return `Array<${typeOf(items as Schema)}>`;
  if (type !== "object") return type === "integer" ? "number" : String(type ?? "unknown");
  if (!properties) return `Record<string, ${typeOf(schema.additionalProperties)}>`;
  const fields = Object.entries(properties).map(
    ([name, field]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(field)}`,
  );
  return `{ ${fields.join("; ")} }`;
}

function protocolTypes(): string {
  const registry = z.registry<{ id: string }>();
  for (const [id, shape] of Object.entries(shapes)) registry.add(shape, { id });
  const { schemas } = z.toJSONSchema(registry, { uri: (id) => id });
  return Object.entries(schemas)
    .map(([name, schema]) => `export type ${name} = ${typeOf(schema)};\n`)
    .join("");
}

function declarationsOf(file: string): string {
  const { code, errors } = isolatedDeclarationSync(file, readFileSync(join(import.meta.dirname, file), "utf8"));
  if (errors.length > 0) throw new Error(`${file}: ${errors.map(({ message }) => message).join(" ")}`);
  return code;
}

/** Ships the library's types. */
export const declarations: Plugin = {
  name: "declarations",
  generateBundle() {
    const files = {
      "index.d.ts": declarationsOf("src/index.ts").replaceAll("@wavedeck/protocol", "./protocol.js"),
      "protocol.d.ts": declarationsOf("../shared-protocol/src/problem.ts") + protocolTypes(),
    };
    for (const [fileName, source] of Object.entries(files)) this.emitFile({ type: "asset", fileName, source });
  },
};
