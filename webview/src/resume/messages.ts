import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Resume a session",
    search: "Search by title or folder",
    stored: "Stored sessions",
    empty: "No session is stored yet.",
    noMatch: "No matching conversations",
  },
  "zh-CN": {
    title: "恢复会话",
    search: "按标题或文件夹搜索",
    stored: "已保存的会话",
    empty: "还没有保存的会话。",
    noMatch: "未找到匹配的对话",
  },
});
