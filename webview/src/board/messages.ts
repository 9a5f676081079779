import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Session status",
    back: "Back to the current session",
    project: "Project",
    allProjects: "All projects",
    empty: "No sessions",
    keys: "↑↓ choose a card · → answer it · Enter opens it",
  },
  "zh-CN": {
    title: "会话状态",
    back: "返回当前会话",
    project: "项目",
    allProjects: "全部项目",
    empty: "暂无会话",
    keys: "↑↓ 选择卡片 · → 答复 · Enter 打开",
  },
});
