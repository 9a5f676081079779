import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    terminals: "Terminals",
    shell: "Shell",
    newTerminal: "New terminal",
    close: (name: string) => `Close ${name}`,
    maximize: "Maximize the terminal",
    restore: "Restore the terminal's size",
    ended: (code: number) => `The program ended with code ${code}.`,
    lost: "The connection to the agent was lost, which ended the program.",
  },
  "zh-CN": {
    terminals: "终端",
    shell: "Shell",
    newTerminal: "新建终端",
    close: (name) => `关闭 ${name}`,
    maximize: "最大化终端",
    restore: "还原终端大小",
    ended: (code) => `程序已结束，退出码 ${code}。`,
    lost: "与智能体的连接已断开，程序随之结束。",
  },
});
