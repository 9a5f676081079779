import { atom } from "jotai";
import { type Host, perHost } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

/** The folders that the user picked, latest first; null until they have loaded. */
export const recentFoldersAtomOf = perHost(() => atom<string[] | null>(null));

export async function refreshRecentFolders(host: Host): Promise<void> {
  const folders = await host.request("folder/recent", {}).catch(() => null);
  if (folders) store.set(recentFoldersAtomOf(host), folders);
}
