import { defineMessages } from "../i18n/messages.ts";

export const useMessages = defineMessages({
  en: { code: "Code", copyCode: "Copy code", table: "Table", image: "Image", done: "Done", notDone: "Not done" },
  "zh-CN": { code: "代码", copyCode: "复制代码", table: "表格", image: "图片", done: "已完成", notDone: "未完成" },
});
