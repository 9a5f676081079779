import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Choose a folder",
    titleOn: (host: string) => `Choose a folder on ${host}`,
    otherHost: "Another machine…",
    path: "Folder path",
    folders: "Folders",
    recent: "Recent",
    recentFolders: "Recent folders",
    forget: (name: string) => `Remove ${name} from the list`,
    parent: "Parent folder",
    nothingInside: "No folders here match.",
    hint: "↑↓ and Enter to browse",
    open: "Open",
  },
  "zh-CN": {
    title: "选择文件夹",
    titleOn: (host) => `选择 ${host} 上的文件夹`,
    otherHost: "其他主机…",
    path: "文件夹路径",
    folders: "文件夹",
    recent: "最近使用",
    recentFolders: "最近使用的文件夹",
    forget: (name) => `从列表移除 ${name}`,
    parent: "上级文件夹",
    nothingInside: "此处没有匹配的文件夹。",
    hint: "用 ↑↓ 和 Enter 浏览",
    open: "打开",
  },
});
