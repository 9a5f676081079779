import type { memoryRequests } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import { mapStrings } from "../system/json.ts";
import type { Handlers } from "./handler.ts";

const notes = () => import("../extensions/memory/notes.ts");
const folderOf = async (cwd: string): Promise<string> =>
  (await import("../extensions/memory/folder.ts")).memoryFolder(realFolder(cwd));

export const memoryHandlers: Pick<Handlers, keyof typeof memoryRequests> = {
  async "memory/list"({ cwd }) {
    const folder = await folderOf(cwd);
    const { secrets } = new (await import("../settings/settings.ts")).Settings(realFolder(cwd));
    return { folder, notes: mapStrings((await notes()).listNotes(folder), (text) => secrets.mask(text)) };
  },
  "memory/save": async ({ cwd, file, text, version }) =>
    (await notes()).saveNote(await folderOf(cwd), file, text, version),
  "memory/delete": async ({ cwd, file }) => (await notes()).deleteNote(await folderOf(cwd), file),
};
