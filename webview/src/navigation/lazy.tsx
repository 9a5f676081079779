import { atom, useAtomValue } from "jotai";
import { type ComponentType, type ReactNode, useEffect } from "react";
import { ide } from "../ide/ide.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

/** In a browser the agent serves the code, and an import that fails once fails for good. So it waits for the agent. */
export async function whenServed<Code>(load: () => Promise<Code>): Promise<Code> {
  if (!ide && store.get(localHost.statusAtom) === "reconnecting")
    await new Promise<void>((resolve) => localHost.whenConnected(resolve));
  return load();
}

/** A view whose code loads on first use. React's `lazy` would hold back even the fastest load for 300 ms. */
export function lazyView<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  placeholder?: ReactNode,
): ComponentType<Props> {
  const loadedAtom = atom<{ View?: ComponentType<Props>; error?: unknown }>({});
  return function LazyView(props) {
    const { View, error } = useAtomValue(loadedAtom);
    useEffect(() => {
      if (View) return;
      whenServed(load).then(
        (View) => store.set(loadedAtom, { View }),
        (error: unknown) => store.set(loadedAtom, { error }),
      );
    }, [View]);
    if (error) throw error;
    return View ? <View {...props} /> : placeholder;
  };
}
