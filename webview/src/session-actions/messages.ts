import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    actions: "Session actions",
    fork: "Fork session",
    export: "Export as Markdown",
    exportCopied: "The Markdown was copied to the clipboard.",
    deleteTitle: "Delete this session?",
    deleteWarning: (title: string) => `“${title}” will be deleted for good. Files that it changed stay as they are.`,
    deleteStops: "Its running turn will be stopped first.",
    delete: "Delete",
    cancel: "Cancel",
  },
  "zh-CN": {
    actions: "会话操作",
    fork: "分叉会话",
    export: "导出为 Markdown",
    exportCopied: "Markdown 已复制到剪贴板。",
    deleteTitle: "删除此会话？",
    deleteWarning: (title) => `“${title}”将被永久删除。它改动过的文件保持不变。`,
    deleteStops: "正在进行的这一轮会先被停止。",
    delete: "删除",
    cancel: "取消",
  },
});
