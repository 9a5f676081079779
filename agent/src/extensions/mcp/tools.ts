import * as z from "zod/mini";
import { unlessAborted } from "../../system/waiting.ts";
import { startOf } from "../../tools/clip.ts";
import type { Tool } from "../../tools/tool.ts";
import type { Sources } from "../servers/declared.ts";
import type { Lease } from "../servers/lease.ts";
import { safeName } from "./names.ts";
import { resultOf } from "./result.ts";
import { type Held, holdMcpServers } from "./servers.ts";
import { LONGEST_DESCRIPTION, type Offer, offersOf } from "./specs.ts";

const Arguments = z.record(z.string(), z.unknown());
type McpTool = Tool<z.infer<typeof Arguments>>;

/** The tools of the servers that are ready in time, and a sentence on each server that has none to give. */
export async function mcpTools(
  lease: Lease,
  sources: Sources,
  signal: AbortSignal,
): Promise<{ tools: McpTool[]; troubles: string[] }> {
  const held = holdMcpServers(lease, sources);
  await unlessAborted(signal, Promise.all(held.map(({ connection }) => connection.ready())));
  const taken = new Set<string>();
  const tools = held.flatMap((one) =>
    offersOf(one.connection.launch.name, one.connection.tools, taken).map((offer, index) =>
      toolOf(offer, one, sources, index === 0),
    ),
  );
  const troubles = held.flatMap(({ server, connection: { status, problem, launch, tools: known } }) => {
    const serves = status === "connected" || known.length > 0;
    if (serves) lease.told.delete(launch.name);
    if (serves || lease.told.has(launch.name)) return [];
    lease.told.add(launch.name);
    const cause =
      problem ?? "It is still starting. Its tools join a later turn, and MCP_CONNECT_TIMEOUT_MS sets the wait.";
    return [`MCP server ${server.name}: ${[launch.warning, cause].filter(Boolean).join(" ")}`];
  });
  return { tools, troubles };
}

function toolOf(offer: Offer, { server, connection }: Held, { settings }: Sources, isFirst: boolean): McpTool {
  const { name, description, parameters, tool } = offer;
  const readOnly = tool.annotations?.readOnlyHint === true;
  // With a tool, and not in the system prompt, they reach just the agents that have the server.
  const instructions = isFirst && connection.instructions;
  const about = instructions ? `\n\nAbout this server: ${startOf(instructions, LONGEST_DESCRIPTION)}` : "";
  const mask = (text: string): string => connection.mask(text);
  return {
    name,
    description: settings.secrets.mask(mask(description + about)),
    schema: Arguments,
    parameters,
    concurrent: readOnly,
    access: () => ({ kind: "mcp", server: connection.launch.name, tool: safeName(tool.name), readOnly }),
    prepare: (input, context) => ({
      preview: Object.keys(input).length > 0 ? JSON.stringify(input, null, 2) : undefined,
      async run() {
        if (!server.plugin && settings.withdrawn([server.entry]))
          throw new Error(`The folder is no longer trusted, so its server ${server.name} is off.`);
        const progress = (text: string): void => context.progress(context.secrets.mask(text));
        return resultOf(await connection.call(tool.name, input, context.signal, progress), mask, context);
      },
    }),
  };
}
