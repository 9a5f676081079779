import { declared } from "../extensions/servers/declared.ts";
import type { Tool } from "../tools/tool.ts";
import { stampNow } from "../transcripts/entries.ts";
import type { Turn } from "./engine.ts";

/** The tools that a turn's language servers and MCP servers bring. With none set up, no code for them is loaded. */
export async function serverTools(turn: Turn): Promise<Tool[]> {
  const tools: Tool[] = [];
  const endings = declared("lspServers", turn).flatMap(({ config }) => Object.keys(config.extensionToLanguage));
  if (endings.length > 0) {
    const { lspTool } = await import("../extensions/lsp/tool.ts");
    tools.push(lspTool(turn.servers, turn, [...new Set(endings)]));
  }
  if (declared("mcpServers", turn).length === 0) return tools;
  if ((await import("../extensions/mcp/switches.ts")).enabledServers(turn).length === 0) return tools;
  const { mcpTools } = await import("../extensions/mcp/tools.ts");
  const mcp = await mcpTools(turn.servers, turn, turn.signal);
  if (mcp.troubles.length > 0) {
    const message = turn.settings.secrets.mask(mcp.troubles.join("\n"));
    await turn.record({ type: "notice", ...stampNow(), problem: { code: "mcp", message } });
  }
  return [...tools, ...mcp.tools];
}
