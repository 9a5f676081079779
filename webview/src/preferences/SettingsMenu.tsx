import { useAtom } from "jotai";
import type { ReactNode } from "react";
import { chosenLanguageAtom } from "../i18n/messages.ts";
import { openModels } from "../navigation/navigation.ts";
import { IconButton } from "../ui/Button.tsx";
import { Menu, MenuChoices, MenuItem } from "../ui/Menu.tsx";
import { useMessages } from "./messages.ts";
import { languages, themeAtom, themes } from "./preferences.ts";

export function SettingsMenu(): ReactNode {
  const t = useMessages();
  const [theme, setTheme] = useAtom(themeAtom);
  const [language, setLanguage] = useAtom(chosenLanguageAtom);
  return (
    <Menu align="end" trigger={<IconButton icon="settings" label={t.settings} />}>
      <MenuItem icon="cloud" label={t.models} onSelect={openModels} />
      <hr />
      <MenuChoices
        label={t.theme}
        value={theme}
        choices={themes.map((value) => ({ value, label: t.themes[value] }))}
        onChange={setTheme}
      />
      <hr />
      <MenuChoices
        label={t.language}
        value={language}
        choices={languages.map((value) => ({ value, label: t.languages[value] }))}
        onChange={setLanguage}
      />
    </Menu>
  );
}
