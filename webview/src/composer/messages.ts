import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    message: "Message",
    placeholder: "Ask anything · @ files · / commands · ! shell",
    placeholderWhileBusy: (steerKeys: string) => `Enter to queue, ${steerKeys} to steer this turn`,
    send: "Send",
    stop: "Stop",
    attach: "Attach files",
    uploading: "Attaching…",
    shellMode: "Shell command. Its output joins the conversation.",
    suggestions: "Suggestions",
    noFiles: "No file matches.",
    commands: {
      "/compact": "Summarise the conversation to free up context",
      "/clear": "Start again with an empty context",
      "/model": "Switch to another model",
      "/config": "Open the settings",
      "/login": "Log in at your organisation",
    },
  },
  "zh-CN": {
    message: "消息",
    placeholder: "输入问题 · @ 文件 · / 命令 · ! Shell",
    placeholderWhileBusy: (steerKeys) => `按 Enter 排队，按 ${steerKeys} 引导本轮`,
    send: "发送",
    stop: "停止",
    attach: "添加附件",
    uploading: "正在添加…",
    shellMode: "Shell 命令，其输出会加入对话。",
    suggestions: "建议",
    noFiles: "没有匹配的文件。",
    commands: {
      "/compact": "总结对话以释放上下文",
      "/clear": "清空上下文，重新开始",
      "/model": "切换到其他模型",
      "/config": "打开设置",
      "/login": "登录组织账号",
    },
  },
});
