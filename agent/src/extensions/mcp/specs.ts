import { hash } from "node:crypto";
import type { Tool } from "@modelcontextprotocol/client";
import { startOf } from "../../tools/clip.ts";
import { safeName } from "./names.ts";

/** Providers refuse a whole request over one longer name. */
const LONGEST_NAME = 64;
export const LONGEST_DESCRIPTION = 2048;
export const MOST_TOOLS = 500;
export const LARGEST_SCHEMA = 100_000;

type Schema = Record<string, unknown> & { properties?: object };

export interface Offer {
  /** What the model calls it. */
  name: string;
  description: string;
  parameters: Schema;
  tool: Tool;
}

/** Providers take only a plain object at the top. The server still checks the arguments against the real schema. */
function plainSchema({ $schema: _, anyOf, oneOf, allOf, ...schema }: Schema): Schema {
  const branches = [anyOf, oneOf, allOf].flatMap((list): (Schema | null)[] => (Array.isArray(list) ? list : []));
  return { ...schema, properties: Object.assign({}, ...branches.map((one) => one?.properties), schema.properties) };
}

/** A server's tools in a fixed order, whatever order it lists them in. `taken` holds names in lower case, and grows. */
export function offersOf(server: string, tools: Tool[], taken = new Set<string>()): Offer[] {
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()]
    .filter(({ inputSchema }) => JSON.stringify(inputSchema).length <= LARGEST_SCHEMA)
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .slice(0, MOST_TOOLS)
    .map((tool) => {
      let name = `mcp__${server}__${safeName(tool.name)}`;
      while (name.length > LONGEST_NAME || taken.has(name.toLowerCase()))
        name = `${name.slice(0, LONGEST_NAME - 9)}_${hash("sha256", name + tool.name).slice(0, 8)}`;
      taken.add(name.toLowerCase());
      const description = startOf(tool.description ?? tool.title ?? tool.name, LONGEST_DESCRIPTION);
      return { name, description, parameters: plainSchema(tool.inputSchema), tool };
    });
}
