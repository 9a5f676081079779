import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    close: "Close",
    copied: "Copied",
    loading: "Loading…",
    remove: (name: string) => `Remove ${name}`,
  },
  "zh-CN": {
    close: "关闭",
    copied: "已复制",
    loading: "正在加载…",
    remove: (name) => `移除 ${name}`,
  },
});
