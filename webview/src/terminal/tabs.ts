import type { Params } from "@wavedeck/protocol";
import { atom } from "jotai";
import { whenServed } from "../navigation/lazy.tsx";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { baseName } from "../ui/paths.ts";
import type { Screen } from "./screen.ts";

export interface Tab {
  key: number;
  title: string | undefined;
  screen: Screen;
}

export const tabsAtom = atom<Tab[]>([]);
export const frontTabAtom = atom<Tab | null>(null);

let lastKey = 0;

/** Rejects, with no tab opened, if the folder or the program is missing. */
export async function openTerminal(
  host: Host,
  name: string | undefined,
  params: Params<"terminal/open">,
): Promise<void> {
  const { Screen } = await whenServed(() => import("./screen.ts"));
  const { terminalId } = await host.request("terminal/open", params);
  const subject = name ?? (params.cwd && baseName(params.cwd));
  const title = [host.name, subject].filter(Boolean).join(": ") || undefined;
  const tab: Tab = { key: ++lastKey, title, screen: new Screen(host, terminalId) };
  store.set(tabsAtom, (tabs) => [...tabs, tab]);
  showTab(tab);
}

export function showTab(tab: Tab): void {
  tab.screen.focus();
  store.set(frontTabAtom, tab);
}

export function closeTab(tab: Tab): void {
  tab.screen.close();
  store.set(tabsAtom, (tabs) => tabs.filter((each) => each !== tab));
  const next = store.get(frontTabAtom) === tab ? store.get(tabsAtom).at(-1) : store.get(frontTabAtom);
  if (next) showTab(next);
  else store.set(frontTabAtom, null);
}
