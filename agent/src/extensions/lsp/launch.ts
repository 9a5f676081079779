import type { LspServer } from "../../settings/shapes/servers.ts";
import { resolvePath } from "../../system/paths.ts";
import type { Program } from "../../system/server-process.ts";
import { commandIn, type Declared, expanded, type Sources, suppliedVariables } from "../servers/declared.ts";

/** All that a language server depends on, so that equal launches can share one. */
export interface Launch {
  name: string;
  program: Program;
  config: LspServer;
  warning?: string;
}

/** Like git, it gets the system's variables, and not those of the settings. */
export function launchOf(server: Declared<LspServer>, { cwd }: Sources): Launch {
  const variables = { ...process.env, ...suppliedVariables(server, cwd) };
  const { config, warning } = expanded(server, variables);
  const { command, args = [], env, workspaceFolder = "." } = config;
  const program = {
    // A path is relative to the project, as its entry is, whichever folder the server works in.
    command: commandIn(cwd, command),
    args,
    cwd: resolvePath(cwd, workspaceFolder),
    env: { ...variables, ...env },
  };
  return { name: server.name, program, config, warning };
}

/** The longest ending counts, so that `.d.ts` can differ from `.ts`. */
export function languageOf({ extensionToLanguage }: LspServer, path: string): string | undefined {
  return Object.entries(extensionToLanguage)
    .filter(([ending]) => path.toLowerCase().endsWith(ending.toLowerCase().replace(/^\*?\.?/, ".")))
    .toSorted(([a], [b]) => b.length - a.length)[0]?.[1];
}
