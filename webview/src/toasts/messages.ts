import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    notifications: "Notifications",
    waitingFor: {
      command: "A command needs approval",
      edit: "An edit needs approval",
      approval: "A tool needs approval",
      question: "A question needs an answer",
      plan: "A plan needs approval",
    },
    view: "View",
    dismiss: "Dismiss",
  },
  "zh-CN": {
    notifications: "通知",
    waitingFor: {
      command: "命令执行待确认",
      edit: "文件编辑待确认",
      approval: "工具调用待确认",
      question: "问题待回答",
      plan: "计划待确认",
    },
    view: "查看",
    dismiss: "关闭",
  },
});
