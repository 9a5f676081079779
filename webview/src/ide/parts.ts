import "./ide.css";
import { ActiveFileChip } from "./ActiveFile.tsx";
import { FileMention, FileName, OpenFile, Renames, RunInTerminal, ShowDiff } from "./controls.tsx";

export { includeActiveFile } from "./ActiveFile.tsx";
export { serveIde } from "./serve.ts";

export const components = { ActiveFileChip, FileMention, FileName, OpenFile, Renames, RunInTerminal, ShowDiff };
