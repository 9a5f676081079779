import { defineMessages, plural } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    changesTo: (path: string) => `Changes to ${path}`,
    showAll: (lines: number) => `Show all ${plural(lines, "line")}`,
    omitted: (lines: number) => `${plural(lines, "more line")} not shown`,
    noChanges: "No lines change.",
  },
  "zh-CN": {
    changesTo: (path) => `${path} 的更改`,
    showAll: (lines) => `显示全部 ${lines} 行`,
    omitted: (lines) => `另有 ${lines} 行未显示`,
    noChanges: "没有行发生变化。",
  },
});
