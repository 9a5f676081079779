import { atom } from "jotai";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

const KEY = "foldedGroups";

/** Groups stay in it while they have no session. Null until loaded, so that a folded group never flashes open. */
export const foldedAtom = atom<ReadonlySet<string> | null>(null);

/** Saved as changes to the stored set, so that two windows keep each other's choices. */
const unsaved = new Map<string, boolean>();
let syncing = Promise.resolve();

export function toggleFolded(group: string): void {
  const folded = store.get(foldedAtom) ?? new Set();
  unsaved.set(group, !folded.has(group));
  store.set(foldedAtom, withUnsaved(folded));
  syncFolding();
}

export function syncFolding(): void {
  syncing = syncing.then(sync).catch(() => {
    // The choices hold in this view, and are saved with the next one or on reconnecting.
    store.set(foldedAtom, (folded) => folded ?? new Set());
  });
}

async function sync(): Promise<void> {
  const stored = (await localHost.request("preference/get", {}))[KEY];
  const folded = withUnsaved(stored ? stored.split("\0") : []);
  store.set(foldedAtom, folded);
  const saving = [...unsaved];
  if (saving.length > 0) await localHost.request("preference/set", { key: KEY, value: [...folded].join("\0") });
  for (const [group, fold] of saving) if (unsaved.get(group) === fold) unsaved.delete(group);
}

function withUnsaved(groups: Iterable<string>): Set<string> {
  const folded = new Set(groups);
  for (const [group, fold] of unsaved) {
    if (fold) folded.add(group);
    else folded.delete(group);
  }
  return folded;
}
