import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    conversation: "Conversation",
    you: "You",
    jumpToEnd: "Jump to the latest",
    loadEarlier: "Load earlier messages",
    loadLater: "Load later messages",
    copyReply: "Copy reply",
    copyMessage: "Copy message",
    fork: "Fork from here",
    thinking: "Thinking…",
    thought: "Thought",
    compacted: (before: string, after: string) => `Compacted from ${before} to ${after} tokens`,
    cleared: "Context cleared",
    continue: "Continue",
  },
  "zh-CN": {
    conversation: "对话",
    you: "你",
    jumpToEnd: "跳到最新",
    loadEarlier: "加载更早的消息",
    loadLater: "加载之后的消息",
    copyReply: "复制回复",
    copyMessage: "复制消息",
    fork: "从此处分叉",
    thinking: "正在思考…",
    thought: "思考过程",
    compacted: (before, after) => `已从 ${before} 压缩到 ${after} 个 token`,
    cleared: "上下文已清空",
    continue: "继续",
  },
});
