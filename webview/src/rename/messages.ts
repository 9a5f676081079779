import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Rename session",
    name: "Session name",
    blank: "The name cannot be empty",
    cancel: "Cancel",
    save: "Save",
  },
  "zh-CN": {
    title: "重命名会话",
    name: "会话名称",
    blank: "会话名称不能为空",
    cancel: "取消",
    save: "保存",
  },
});
