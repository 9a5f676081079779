import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Rewind",
    pick: "Go back to just before one of your messages.",
    filter: "Filter messages",
    prompts: "Your messages",
    noPrompts: "There is no message to go back to yet.",
    noMatch: "No message matches.",
    noText: "(attachments only)",
    scope: "Take back, from this message on:",
    scopes: { both: "Conversation and files", conversation: "Conversation only", files: "Files only" },
    messagesLeave: (count: number): string =>
      count === 1
        ? "This message returns to the composer, and its reply is removed."
        : `${count} of your messages are removed with their replies, and this one returns to the composer.`,
    conversationStays: "The conversation stays as it is.",
    filesStay: "Files stay as they are.",
    noFiles: "There are no file changes to undo.",
    filesGoBack: "This session’s changes to the ticked files are undone; other edits are kept.",
    files: "Files to undo",
    tickUncertain: (count: number) => `Tick all uncertain files (${count})`,
    redoable: "You can redo this until you send the next message.",
    locked: "Rewinding is available once the turn has ended.",
    back: "Back",
    cancel: "Cancel",
    canRedo: "You can redo until your next message.",
    redo: "Redo",
  },
  "zh-CN": {
    title: "回退",
    pick: "回到你某条消息发出之前。",
    filter: "筛选消息",
    prompts: "你的消息",
    noPrompts: "还没有可以回退到的消息。",
    noMatch: "没有匹配的消息。",
    noText: "（仅附件）",
    scope: "从这条消息起，回退：",
    scopes: { both: "对话和文件", conversation: "仅对话", files: "仅文件" },
    messagesLeave: (count) =>
      count === 1
        ? "这条消息会回到输入框，其回复将被移除。"
        : `你的 ${count} 条消息及其回复将被移除，这一条会回到输入框。`,
    conversationStays: "对话保持不变。",
    filesStay: "文件保持不变。",
    noFiles: "没有需要撤销的文件改动。",
    filesGoBack: "本会话对所勾选文件的改动将被撤销，其他修改会保留。",
    files: "要撤销的文件",
    tickUncertain: (count) => `勾选所有作者不确定的文件（${count}）`,
    redoable: "发送下一条消息之前都可以重做。",
    locked: "本轮结束后才能回退。",
    back: "返回",
    cancel: "取消",
    canRedo: "发送下一条消息之前可以重做。",
    redo: "重做",
  },
});
