import * as z from "zod/mini";
import { settingsLayers } from "./constants.ts";
import { ProblemSchema } from "./items.ts";
import { done, request } from "./request.ts";
import { FileLayer } from "./settings.ts";

const text = z.string();
const optional = z.optional(text);
const cwd = optional;
const source = text.check(z.maxLength(4096));

export const PluginInfo = z.object({
  /** `name@marketplace`, as `enabledPlugins` has it. */
  id: text,
  name: text,
  /** Its marketplace, folder or repository. */
  source: text,
  version: optional,
  /** Another version that its marketplace now lists. */
  newer: optional,
  description: optional,
  installedBy: z.optional(z.enum(["wavedeck", "wave", "claude"])),
  root: optional,
  /** `missing` and `failed` are turned on. `waiting` needs trust, and `barred` the organisation's consent. */
  status: z.enum(["on", "off", "missing", "failed", "waiting", "barred"]),
  /** What each layer of the settings says. */
  switches: z.partialRecord(z.enum(settingsLayers), z.boolean()),
  provides: z.array(z.enum(["commands", "skills", "agents", "hooks", "mcpServers", "lspServers"])),
  problems: z.array(text),
});
export type PluginInfo = z.infer<typeof PluginInfo>;

export const MarketplaceInfo = z.object({
  name: text,
  source: optional,
  /** The layer that declares it, or the program that it was added in. */
  from: z.enum([...settingsLayers, "wave", "claude"]),
  /** Absent until it has been fetched. */
  offers: z.optional(z.array(z.object({ name: text, description: optional, version: optional }))),
  problems: z.array(text),
});
export type MarketplaceInfo = z.infer<typeof MarketplaceInfo>;

export const PluginsView = z.object({
  plugins: z.array(PluginInfo),
  marketplaces: z.array(MarketplaceInfo),
  problems: z.array(ProblemSchema),
  /** What the organisation decides. */
  managed: z.object({ plugins: z.boolean(), marketplaces: z.boolean() }),
});
export type PluginsView = z.infer<typeof PluginsView>;

/** A plugin is turned on and off by saving `enabledPlugins.ID`. What fetches can be cancelled. */
export const pluginRequests = {
  "plugin/list": request({ cwd }, PluginsView),
  /** Takes `name@marketplace`, a folder, a git URL or `owner/repository`, and turns it on in `layer`. */
  "plugin/install": request({ cwd, source, layer: z.optional(FileLayer) }, z.object({ id: text })),
  "plugin/update": request({ cwd, id: text }, z.object({ changed: z.boolean() })),
  "plugin/remove": request({ cwd, id: text }, done),
  "marketplace/add": request({ cwd, source }, z.object({ name: text })),
  "marketplace/refresh": request({ cwd, name: text }, done),
  /** Its plugins stay installed. */
  "marketplace/remove": request({ cwd, name: text }, done),
};
