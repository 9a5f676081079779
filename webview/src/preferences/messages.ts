import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    settings: "Settings",
    models: "Models and providers…",
    theme: "Theme",
    themes: { system: "Sync with system", light: "Light", dark: "Dark" },
    language: "Language",
    languages: { system: "System language", en: "English", "zh-CN": "简体中文" },
  },
  "zh-CN": {
    settings: "设置",
    models: "模型与提供商…",
    theme: "主题",
    themes: { system: "跟随系统", light: "浅色", dark: "深色" },
    language: "语言",
    languages: { system: "系统语言", en: "English", "zh-CN": "简体中文" },
  },
});
