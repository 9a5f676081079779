import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    refresh: "Refresh",
    openFile: (path: string) => `Open ${path}`,
    copyPath: (path: string) => `Copy the path: ${path}`,
    sources: { builtIn: "Built in", user: "User", project: "Project", local: "Local", managed: "Managed" },
    plugin: (name: string) => `Plugin ${name}`,
    waitsForTrust: "Waits for your trust",
    notLoaded: "Not loaded",
  },
  "zh-CN": {
    refresh: "刷新",
    openFile: (path) => `打开 ${path}`,
    copyPath: (path) => `复制路径：${path}`,
    sources: { builtIn: "内置", user: "用户", project: "项目", local: "本地", managed: "组织" },
    plugin: (name) => `插件 ${name}`,
    waitsForTrust: "等待你信任",
    notLoaded: "未加载",
  },
});
