import { atom, useAtomValue } from "jotai";
import { type ComponentType, type ReactNode, use } from "react";
import type { ChatAddress } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import { ide } from "./ide.ts";
import { PlaceContext } from "./place.ts";

type Parts = typeof import("./parts.ts");
type Slots = Parts["components"];

const partsAtom = atom<Parts | null>(null);

/** A browser never loads what only an IDE can do. */
export async function loadIdeParts(): Promise<void> {
  if (!ide) return;
  const parts = await import("./parts.ts");
  parts.serveIde();
  store.set(partsAtom, parts);
}

/** Stands for a part, and shows only its children wherever no IDE can act, as on another machine's files. */
function slot<Name extends keyof Slots>(name: Name, onAnyHost = false): Slots[Name] {
  const Absent = ({ children }: { children?: ReactNode }): ReactNode => children;
  const Slot = (props: { children?: ReactNode }): ReactNode => {
    const parts = useAtomValue(partsAtom);
    const fits = onAnyHost || use(PlaceContext)?.host.ideView;
    const Part = (fits && parts?.components[name]) as ComponentType<typeof props> | undefined;
    return Part ? <Part {...props} /> : props.children;
  };
  return (ide ? Slot : Absent) as Slots[Name];
}

export const ActiveFileChip = slot("ActiveFileChip");
export const FileMention = slot("FileMention");
export const FileName = slot("FileName");
export const OpenFile = slot("OpenFile");
export const Renames = slot("Renames", true);
export const RunInTerminal = slot("RunInTerminal");
export const ShowDiff = slot("ShowDiff");

/** For the moment before sending: turns the active file's chip, if it shows, into one of the draft's own. */
export function includeActiveFile(address: ChatAddress): void {
  store.get(partsAtom)?.includeActiveFile(address);
}
