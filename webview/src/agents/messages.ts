import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    installed: "Your agents",
    noKeyNeeded: "These need no API key here. Each uses its own sign-in and runs its own tools.",
    needsAdapter: "First install its adapter, in a terminal:",
    use: "Use",
    useNamed: (name: string) => `Use ${name}`,
    leave: "Stop using by default",
    default: "Default",
    limits: (name: string) => `What binds ${name}`,
    ownTools: (name: string) => `${name} runs its own tools.`,
    notBound: "Your deny rules and the worktree guard apply only to what it asks about.",
    stillHolds:
      "Its own settings decide when it asks. Wavedeck’s hooks, skills and MCP servers do not reach it. Changes in this folder are still recorded for review and undo.",
  },
  "zh-CN": {
    installed: "你的智能体",
    noKeyNeeded: "使用它们无需在此填写 API 密钥。它们各自登录，并运行各自的工具。",
    needsAdapter: "请先在终端中安装它的适配器：",
    use: "使用",
    useNamed: (name) => `使用 ${name}`,
    leave: "不再默认使用",
    default: "默认",
    limits: (name) => `${name} 受哪些约束`,
    ownTools: (name) => `${name} 运行它自己的工具。`,
    notBound: "你的拒绝规则和工作树保护只对它主动询问的操作生效。",
    stillHolds:
      "何时询问由它自己的设置决定。Wavedeck 的钩子、技能和 MCP 服务器对它不起作用。此文件夹中的改动仍会记录，可供审查和撤销。",
  },
});
