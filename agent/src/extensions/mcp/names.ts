import type { Declared } from "../servers/declared.ts";

export const safeName = (name: string): string => name.replace(/[^\w-]/g, "_");

/** As Claude Code spells it, since rules, hooks and skills name tools that way. */
export const serverName = ({ name, plugin }: Declared<unknown>): string =>
  safeName(plugin ? `plugin_${plugin.name}_${name}` : name);
