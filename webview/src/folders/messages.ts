import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: {
    title: "Choose a folder",
    path: "Folder path",
    folders: "Folders",
    recent: "Recent",
    parent: "Parent folder",
    nothingInside: "No folders here match.",
    hint: "↑↓ and Enter to browse",
    open: "Open",
  },
  "zh-CN": {
    title: "选择文件夹",
    path: "文件夹路径",
    folders: "文件夹",
    recent: "最近使用",
    parent: "上级文件夹",
    nothingInside: "此处没有匹配的文件夹。",
    hint: "用 ↑↓ 和 Enter 浏览",
    open: "打开",
  },
});
