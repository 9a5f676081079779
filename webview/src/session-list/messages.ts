import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    sessions: "Sessions",
    newChat: "New chat",
    untitled: "Untitled",
    empty: "No conversations yet. Each one is saved here from its first message.",
    showOlder: "Show older",
    running: "Running",
    waiting: "Waiting for you",
    unreadable: "Cannot be opened",
  },
  "zh-CN": {
    sessions: "会话",
    newChat: "新建对话",
    untitled: "未命名",
    empty: "还没有对话。发出第一条消息后，对话就会保存在这里。",
    showOlder: "显示更早的会话",
    running: "运行中",
    waiting: "等待你处理",
    unreadable: "无法打开",
  },
});
