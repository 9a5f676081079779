import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    find: "Find in conversation",
    switches: { matchCase: "Match case", wholeWord: "Whole words", regex: "Regular expression" },
    previous: "Previous match",
    next: "Next match",
    close: "Close find",
    searching: "Searching…",
    none: "No matches",
    partial: "Only the newest matches are counted.",
    badRegex: "This is not a valid regular expression:",
    tooSlow: "This pattern takes too long to match. Make it simpler.",
    failed: "The search failed:",
  },
  "zh-CN": {
    find: "在对话中查找",
    switches: { matchCase: "区分大小写", wholeWord: "全词匹配", regex: "正则表达式" },
    previous: "上一个匹配项",
    next: "下一个匹配项",
    close: "关闭查找",
    searching: "正在搜索…",
    none: "无匹配项",
    partial: "仅统计最新的匹配项。",
    badRegex: "正则表达式无效：",
    tooSlow: "此模式匹配耗时过长，请简化。",
    failed: "搜索失败：",
  },
});
