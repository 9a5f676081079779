import { builtInTools } from "../tools/index.ts";
import type { Tool } from "../tools/tool.ts";
import type { Turn } from "./engine.ts";
import { serverTools } from "./server-tools.ts";

/** The tools of one turn. Their order is part of every request, so changing it empties prompt caches. */
export async function toolsFor(turn: Turn): Promise<Tool[]> {
  return [...builtInTools, ...(await serverTools(turn))];
}
