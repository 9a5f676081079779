import { toProblem } from "@wavedeck/protocol";
import { atom, useAtomValue } from "jotai";
import { type ComponentType, type ReactNode, useEffect } from "react";
import { ide } from "../ide/ide.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

/** In a browser the agent serves the code, so an import waits for it, and is made again if it went away meanwhile. */
export async function whenServed<Code>(load: () => Promise<Code>): Promise<Code> {
  if (ide) return load();
  await new Promise<void>((resolve) => localHost.whenConnected(resolve));
  try {
    return await load();
  } catch (error) {
    if (await agentAnswers()) throw error;
    return whenServed(load);
  }
}

function agentAnswers(): Promise<boolean> {
  return localHost.request("preference/get", {}).then(
    () => true,
    (error: unknown) => toProblem(error).code !== "disconnected",
  );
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
