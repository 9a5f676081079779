import { toProblem } from "@wavedeck/protocol";
import { atom, useAtom } from "jotai";
import { type ReactNode, useEffect } from "react";
import { store } from "../rpc/store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

const SHOWN_MS = 4000;

const toastAtom = atom<{ text: string; failure?: string } | null>(null);

export const toast = (text: string): void => store.set(toastAtom, { text });

/** Returns a function that tells the user how a change ended, and resolves to whether it worked. */
export function useReport(): (work: Promise<unknown>, done?: string) => Promise<boolean> {
  const t = useMessages();
  return async (work, done = t.saved) => {
    try {
      await work;
      toast(done);
      return true;
    } catch (error) {
      store.set(toastAtom, { text: t.notSaved, failure: toProblem(error).message });
      return false;
    }
  };
}

/** A failure stays until it is dismissed or the next result replaces it. */
export function Toasts(): ReactNode {
  const t = useMessages();
  const [shown, setShown] = useAtom(toastAtom);
  useEffect(() => () => setShown(null), [setShown]);
  useEffect(() => {
    if (!shown || shown.failure) return;
    const timer = setTimeout(setShown, SHOWN_MS, null);
    return () => clearTimeout(timer);
  }, [shown, setShown]);
  return (
    <div className="settings-toasts" role="status">
      {shown && (
        <div className="settings-toast">
          <Icon name={shown.failure ? "error" : "done"} className={shown.failure ? "danger" : "success"} />
          <div className="grow">
            {shown.text}
            {shown.failure && (
              <p className="muted small" lang="en">
                {shown.failure}
              </p>
            )}
          </div>
          <IconButton icon="close" label={t.dismiss} onClick={() => setShown(null)} />
        </div>
      )}
    </div>
  );
}
