import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Help",
    contents: "Commands and keys",
    typing: "In a message",
    signs: { "@": "Point to a file or a folder", "/": "Run a command or a skill", "!": "Run a shell command yourself" },
    commands: "Commands and skills",
    keyboard: "Keys",
    keys: {
      Enter: "Send, or queue while a turn runs",
      "Shift+Enter": "New line",
      "Ctrl+Enter": "Steer the running turn",
      Esc: "Stop the turn",
      "Alt+Enter": "Go to the waiting request",
      "Ctrl+F": "Find in the conversation",
      "Alt+N": "New chat",
      "Alt+K": "Search sessions",
      "Alt+B": "Open or close the board",
      "Alt+H": "Open History",
    },
  },
  "zh-CN": {
    title: "帮助",
    contents: "命令与快捷键",
    typing: "在消息中",
    signs: { "@": "引用文件或文件夹", "/": "运行命令或技能", "!": "自己运行 Shell 命令" },
    commands: "命令与技能",
    keyboard: "快捷键",
    keys: {
      Enter: "发送；本轮运行中则排队",
      "Shift+Enter": "换行",
      "Ctrl+Enter": "引导正在运行的一轮",
      Esc: "停止本轮",
      "Alt+Enter": "跳到等待处理的请求",
      "Ctrl+F": "在对话中查找",
      "Alt+N": "新对话",
      "Alt+K": "搜索会话",
      "Alt+B": "打开或关闭看板",
      "Alt+H": "打开历史记录",
    },
  },
});
