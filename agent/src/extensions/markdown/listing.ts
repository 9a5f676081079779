import type { MarkdownEntry } from "@wavedeck/protocol";
import { Settings } from "../../settings/settings.ts";
import { type Plugin, pluginsOf } from "../plugins/plugin.ts";
import { loadCatalog, type Malformed } from "./catalog.ts";
import type { Definition } from "./definitions.ts";
import { waitsForTrust } from "./grants.ts";

/** For the settings page and the composer. It holds no file's body. */
export async function listMarkdown(cwd: string | undefined, plugins?: readonly Plugin[]): Promise<MarkdownEntry[]> {
  const settings = new Settings(cwd);
  const { secrets } = settings;
  const loaded = plugins ?? (await pluginsOf(settings));
  const { skills, agents, rules, overridden, malformed } = await loadCatalog(cwd, loaded, settings.env);
  const place = ({ kind, name, source, path, plugin }: Definition | Malformed): Omit<MarkdownEntry, "status"> => ({
    ...{ kind, name, source },
    path: path || undefined,
    plugin: plugin?.name,
  });
  const entry = (definition: Definition, status: MarkdownEntry["status"]): MarkdownEntry => ({
    ...place(definition),
    ...details(definition),
    description: secrets.mask(definition.description),
    status,
  });
  return [
    ...malformed.map(
      (file): MarkdownEntry => ({ ...place(file), status: "malformed", problem: secrets.mask(file.problem) }),
    ),
    ...[...skills, ...agents, ...rules]
      .sort((a, b) => a.name.localeCompare(b.name, "en"))
      .map((each) => entry(each, cwd && waitsForTrust(cwd, each) ? "untrusted" : "active")),
    ...overridden.map((each) => entry(each, "overridden")),
  ];
}

function details(definition: Definition): Partial<MarkdownEntry> {
  if (definition.kind === "rule") return { paths: definition.paths };
  if (definition.kind === "agent") return { tools: definition.tools, model: definition.model };
  const { allowedTools: tools, model, paths, argumentHint, forUser, forModel } = definition;
  return { tools, model, paths, argumentHint, forUser, forModel };
}
