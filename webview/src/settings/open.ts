import { atom } from "jotai";
import { ide } from "../ide/ide.ts";
import { openChatAtom, screenAtom } from "../navigation/navigation.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

export const sections = [
  "global",
  "models",
  "permissions",
  "personalisation",
  "project",
  "skills",
  "agents",
  "hooks",
  "mcp",
  "plugins",
  "memory",
] as const;
export type Section = (typeof sections)[number];

export const sectionAtom = atom<Section>("global");
export const loggingInAtom = atom(false);

/** An IDE's settings tab shows the page and nothing else. */
export const isSettingsTab = ide?.view.kind === "settings";

export function showSettings(section: Section): void {
  store.set(sectionAtom, section);
  store.set(screenAtom, "settings");
}

/** An IDE's own tab knows nothing of the focused chat, and so would open on the wrong machine. */
export function openSettings(): void {
  if (store.get(openChatAtom).host.ideView)
    localHost.request("ide/openSettings", {}).catch(() => showSettings("global"));
  else showSettings("global");
}

/** These are steps on the way to a message, so they stay in the window where the user is. */
export const openModels = (): void => showSettings("models");

export function openLogin(): void {
  showSettings("global");
  store.set(loggingInAtom, true);
}

/** What the composer does with these texts, in place of sending them. */
export const settingsCommands = new Map<string, () => void>([
  ["/config", openSettings],
  ["/login", openLogin],
  ...(["skills", "agents", "hooks", "mcp", "plugins", "memory"] as const).map(
    (section) => [`/${section}`, () => showSettings(section)] as const,
  ),
]);
