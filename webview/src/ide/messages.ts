import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    open: (name: string) => `Open ${name} in the editor`,
    showDiff: "Show in the diff viewer",
    runInTerminal: "Run in Terminal",
    rename: "Rename",
    activeFile: (path: string) => `Open in the editor, and sent with your message: ${path}`,
  },
  "zh-CN": {
    open: (name) => `在编辑器中打开 ${name}`,
    showDiff: "在差异查看器中显示",
    runInTerminal: "在终端中运行",
    rename: "重命名",
    activeFile: (path) => `编辑器中的当前文件，将随消息发送：${path}`,
  },
});
