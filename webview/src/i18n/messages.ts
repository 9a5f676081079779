import { defaultLanguage } from "@wavedeck/protocol";
import { atom, useAtomValue } from "jotai";
import { ide } from "../ide/ide.ts";

export type Language = ReturnType<typeof defaultLanguage>;

export const chosenLanguageAtom = atom<Language | "system">("system");

export const languageAtom = atom((get): Language => {
  const chosen = get(chosenLanguageAtom);
  return chosen === "system" ? defaultLanguage(ide?.locale ?? navigator.language) : chosen;
});

/** Returns a hook for a feature's texts. English sets the shape, so a missing translation does not compile. */
export function defineMessages<Messages>(texts: { en: Messages; "zh-CN": NoInfer<Messages> }): () => Messages {
  return function useMessages() {
    return texts[useAtomValue(languageAtom)];
  };
}

/** An English count with its noun. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
