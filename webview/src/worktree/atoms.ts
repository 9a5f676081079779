import { atom } from "jotai";
import type { ReactNode } from "react";

/** The toast that tells how the last action on a worktree ended. */
export const outcomeAtom = atom<ReactNode>(null);

/** Moves whenever a session may have entered or left the trash. */
export const trashRevisionAtom = atom(0);
