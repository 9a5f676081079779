import { atom, useAtomValue } from "jotai";
import { type ComponentProps, type ReactNode, useEffect } from "react";
import { whenServed } from "../navigation/lazy.tsx";
import { store } from "../rpc/store.ts";
import { Opening } from "../ui/Loading.tsx";

type Code = typeof import("./conversation.ts");

/** Not `lazy`, which suspends once even when the code is there, and then holds its fallback for 300 ms. */
const codeAtom = atom<Code | Error | null>(null);

/** A new chat is ready without Markdown, diffs and tool rows, so they load after it. */
export async function loadConversationCode(): Promise<void> {
  store.set(codeAtom, await whenServed(() => import("./conversation.ts")).catch((error: Error) => error));
}

function useCode(): Code | null {
  const code = useAtomValue(codeAtom);
  useEffect(() => {
    if (!code) void loadConversationCode();
  }, [code]);
  if (code instanceof Error) throw code;
  return code;
}

export function Transcript(props: ComponentProps<Code["Transcript"]>): ReactNode {
  const code = useCode();
  return code ? <code.Transcript {...props} /> : <Opening />;
}

export function AskCard(props: ComponentProps<Code["AskCard"]>): ReactNode {
  const code = useCode();
  return code && <code.AskCard {...props} />;
}
