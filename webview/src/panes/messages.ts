import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    pane: (number: number) => `Pane ${number}`,
    resize: "Resize the panes",
  },
  "zh-CN": {
    pane: (number) => `分屏 ${number}`,
    resize: "调整分屏大小",
  },
});
