import { atom, type PrimitiveAtom } from "jotai";
import { chosenLanguageAtom, languageAtom } from "../i18n/messages.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";

export const themes = ["system", "light", "dark"] as const;
export const languages = ["system", "en", "zh-CN"] as const;
export const historyLayouts = ["grouped", "flat"] as const;

export const themeAtom = atom<(typeof themes)[number]>("system");
export const historyLayoutAtom = atom<(typeof historyLayouts)[number]>("grouped");

/** Keeps these choices in step with the agent's copy, and the document in step with the theme and the language. */
export function syncPreferences(): void {
  const restorers = [
    persist("theme", themeAtom, themes),
    persist("language", chosenLanguageAtom, languages),
    persist("historyLayout", historyLayoutAtom, historyLayouts),
  ];
  const load = async (): Promise<void> => {
    const saved = await localHost.request("preference/get", {}).catch(() => ({}));
    for (const restore of restorers) restore(saved);
  };
  localHost.whenConnected(load);
  // In an IDE they are chosen in another view, the settings tab.
  addEventListener("focus", load);

  const applyToDocument = (): void => {
    document.documentElement.dataset.theme = store.get(themeAtom);
    document.documentElement.lang = store.get(languageAtom);
  };
  store.sub(themeAtom, applyToDocument);
  store.sub(languageAtom, applyToDocument);
  applyToDocument();
}

function persist<Value extends string>(
  key: string,
  valueAtom: PrimitiveAtom<Value>,
  allowed: readonly Value[],
): (saved: Record<string, string>) => void {
  let stored = store.get(valueAtom);
  const save = async (): Promise<void> => {
    const value = store.get(valueAtom);
    if (value === stored) return;
    try {
      await localHost.request("preference/set", { key, value });
      stored = value;
    } catch {
      // The choice holds in this view, and is saved again on reconnecting.
    }
  };
  store.sub(valueAtom, save);
  return (saved) => {
    if (store.get(valueAtom) !== stored) return void save();
    stored = allowed.find((value) => value === saved[key]) ?? stored;
    store.set(valueAtom, stored);
  };
}
