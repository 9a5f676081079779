import { settingsDefaults } from "@wavedeck/protocol";
import { useAtom } from "jotai";
import type { ReactNode } from "react";
import { chosenLanguageAtom } from "../i18n/messages.ts";
import { ide } from "../ide/ide.ts";
import { languages, themeAtom, themes } from "../preferences/preferences.ts";
import { type Field, Form } from "./Form.tsx";
import { useMessages } from "./messages.ts";
import { Organisation } from "./Organisation.tsx";
import { FileLink, Group, Select } from "./parts.tsx";
import type { SectionProps } from "./view.ts";

const K = 1000;
const REPLY_LANGUAGES = new Map([
  ["en", "English"],
  ["zh-CN", "中文"],
]);

export function GlobalSection({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const language = String(view.values.language?.value);
  const languageName = REPLY_LANGUAGES.get(language) ?? language;
  const inThousands = (key: string, least: number, most: number): Pick<Field, "show" | "parse"> => ({
    show: (value) => String(Number(value) / K),
    parse(text) {
      const thousands = /^\d+(\.\d{1,3})?\s*k?$/i.test(text) ? Number.parseFloat(text) : 0;
      if (thousands < least || thousands > most) return t.between(least, most);
      const tokens = Math.round(thousands * K);
      return { [key]: key.startsWith("env.") ? String(tokens) : tokens };
    },
  });
  // The plain key beats the variable beside it, so where that is set, it is the one to change.
  const context = view.values.maxInputTokens;
  const contextKey = context && context.layer !== "default" ? context.key : "env.WAVE_MAX_INPUT_TOKENS";

  const fields: Field[] = [
    {
      name: "language",
      label: t.replyLanguage,
      hint: t.replyLanguageHint,
      control: {
        type: "select",
        unset: t.notSet(languageName),
        choices: [...new Map([...REPLY_LANGUAGES, [language, languageName]])].map(([value, label]) => ({
          value,
          label,
        })),
      },
    },
    {
      name: "maxInputTokens",
      label: t.contextLength,
      hint: t.contextLengthHint,
      control: { type: "text", unit: "K", placeholder: t.followsModel(settingsDefaults.maxInputTokens / K) },
      ...inThousands(contextKey, 16, 1000),
    },
    {
      name: "env.WAVE_SERVER_URL",
      label: t.server,
      hint: t.serverHint,
      control: { type: "text", placeholder: t.noServer },
      parse: (text) =>
        /^https?:\/\//i.test(text) && URL.canParse(text) ? { "env.WAVE_SERVER_URL": text } : t.badServer,
    },
    {
      name: "env.WAVE_MAX_OUTPUT_TOKENS",
      label: t.replyLength,
      control: { type: "text", unit: "K", placeholder: t.byDefault(`${settingsDefaults.maxOutputTokens / K}K`) },
      ...inThousands("env.WAVE_MAX_OUTPUT_TOKENS", 1, 1000),
    },
  ];
  return (
    <>
      <Group title={t.basics}>
        <Form settings={settings} view={view} fields={fields} />
      </Group>
      <Organisation settings={settings} view={view} />
      <Appearance />
      <Group title={t.file} hint={t.fileHint}>
        <FileLink host={settings.host} label={t.files.user} file={view.files.user} />
      </Group>
    </>
  );
}

function Appearance(): ReactNode {
  const t = useMessages();
  const [theme, setTheme] = useAtom(themeAtom);
  const [language, setLanguage] = useAtom(chosenLanguageAtom);
  return (
    <Group title={t.appearance}>
      {!ide && (
        <div className="setting">
          <span className="setting-label">{t.theme}</span>
          <div className="line">
            <Select
              label={t.theme}
              value={theme}
              choices={themes.map((value) => ({ value, label: t.themes[value] }))}
              onChange={setTheme}
            />
          </div>
        </div>
      )}
      <div className="setting">
        <span className="setting-label">{t.language}</span>
        <div className="line">
          <Select
            label={t.language}
            value={language}
            choices={languages.map((value) => ({ value, label: t.languages[value] }))}
            onChange={setLanguage}
          />
        </div>
      </div>
    </Group>
  );
}
