import type { HookListing } from "@wavedeck/protocol";
import { Settings } from "../../settings/settings.ts";
import { pluginsOf } from "../plugins/plugin.ts";
import { labelOf, listHooks, runsApart } from "./catalogue.ts";

/** The hooks that a new session in this folder would have. */
export async function hookListing(cwd?: string): Promise<HookListing[]> {
  const settings = new Settings(cwd);
  const { secrets } = settings;
  return listHooks({ settings, plugins: await pluginsOf(settings) }).map((hook) => {
    const { event, matcher, handler, entry, plugin, inactive } = hook;
    return {
      event,
      matcher,
      condition: handler.if,
      type: handler.type,
      command: secrets.mask(labelOf(hook)),
      timeout: handler.timeout,
      background: runsApart(hook),
      layer: entry.layer,
      plugin: plugin?.name,
      path: entry.source?.replace(/, line \d+$/, ""),
      inactive,
    };
  });
}
