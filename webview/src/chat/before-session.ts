import { store } from "../rpc/store.ts";
import type { ChatModel } from "./useChat.ts";

/** What a new chat does with a command that, if sent, would make an empty session and perhaps a worktree. */
export function beforeSession(chat: ChatModel, text: string): (() => void) | undefined {
  if (chat.session) return undefined;
  if (text === "/clear" || text === "/reload-plugins") return () => {};
  if (/^\/compact(\s|$)/.test(text))
    return () => store.set(chat.draft.problemAtom, { code: "nothingToCompact", message: "" });
  const model = /^\/model\s+(\S+)$/.exec(text)?.[1];
  const offering = chat.setup?.providers.filter(({ models }) => models.some(({ id }) => id === model)) ?? [];
  const provider = offering.find(({ id }) => id === chat.model?.provider) ?? offering[0];
  return model && provider ? () => chat.choose({ model: { provider: provider.id, model } }) : undefined;
}
