import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    reconnecting: "Reconnecting to Wavedeck…",
    unverified: "Open the address that wavedeck printed",
    unverifiedAdvice:
      "This page has no access token, or not the one that this server knows. Run the command below and open the whole address that it prints.",
    outdated: "Wavedeck was updated",
    outdatedAdvice: "Reload this page to match it. Your conversations and drafts are kept.",
    crashed: "This view ran into an error",
    reload: "Reload",
  },
  "zh-CN": {
    reconnecting: "正在重新连接 Wavedeck…",
    unverified: "请打开 wavedeck 输出的地址",
    unverifiedAdvice: "此页面没有访问令牌，或令牌与服务器不符。请运行下面的命令，并打开它输出的完整地址。",
    outdated: "Wavedeck 已更新",
    outdatedAdvice: "请重新加载此页面。对话和草稿都会保留。",
    crashed: "此视图出错了",
    reload: "重新加载",
  },
});
