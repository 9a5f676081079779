import { defineMessages } from "../i18n/messages.ts";

export const useHookMessages = defineMessages({
  en: {
    intro:
      "Commands and checks that run at set moments, such as before a tool call. A change applies from the next message.",
    list: "Hooks",
    none: "No hooks yet",
    noneHint: "Add them under “hooks” in .wave/settings.json or .claude/settings.json, in your home or the project.",
    pause: "Pause all hooks",
    pauseHint: "Your organisation’s hooks still run.",
    paused: "Paused",
    neverRuns: "Never runs",
    causes: {
      type: (type: string) => `Wavedeck runs no hook of the type “${type}” on this event.`,
      shell: () => "Wavedeck runs hooks in bash only.",
      event: () => "Wavedeck has no such event.",
      matcher: () => "Its matcher is not a valid regular expression.",
      condition: () => "Its “if” must be a permission rule, and works only on the events of a tool call.",
    },
    kinds: { http: "Posts to this address", prompt: "Asks the fast model" } as Partial<Record<string, string>>,
    matching: (matcher: string) => `Matches ${matcher}`,
    onlyIf: (rule: string) => `Only for ${rule}`,
    timeout: (seconds: number) => `Up to ${seconds} s`,
    background: "In the background",
  },
  "zh-CN": {
    intro: "在特定时机（例如调用工具之前）运行的命令和检查。修改从下一条消息起生效。",
    list: "钩子",
    none: "还没有钩子",
    noneHint: "可在主目录或项目的 .wave/settings.json 或 .claude/settings.json 的“hooks”下添加。",
    pause: "暂停所有钩子",
    pauseHint: "组织配置的钩子仍会运行。",
    paused: "已暂停",
    neverRuns: "不会运行",
    causes: {
      type: (type) => `Wavedeck 不在此事件上运行“${type}”类型的钩子。`,
      shell: () => "Wavedeck 只在 bash 中运行钩子。",
      event: () => "Wavedeck 没有此事件。",
      matcher: () => "它的 matcher 不是有效的正则表达式。",
      condition: () => "它的“if”必须是一条权限规则，且只适用于工具调用的事件。",
    },
    kinds: { http: "向此地址发送请求", prompt: "询问快速模型" },
    matching: (matcher) => `匹配 ${matcher}`,
    onlyIf: (rule) => `仅限 ${rule}`,
    timeout: (seconds) => `最长 ${seconds} 秒`,
    background: "后台运行",
  },
});
