import type { Dialect, Entry } from "../../settings/interpret.ts";

/** A plugin as a session loaded it. It stays so until `/reload-plugins`. */
export interface Plugin {
  /** Its items are named `name:item`. */
  name: string;
  root: string;
  dialect: Dialect;
  /** Where its Markdown extensions are. Each path is a folder or one file. */
  paths: Record<"commands" | "skills" | "agents", string[]>;
  /** Its `hooks.*`, `mcpServers.*` and `lspServers.*`, with variables still unexpanded. */
  entries: Entry[];
}
