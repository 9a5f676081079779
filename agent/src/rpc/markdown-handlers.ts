import type { markdownRequests } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import { type Handlers, upToDate } from "./handler.ts";

export const markdownHandlers: Pick<Handlers, keyof typeof markdownRequests> = {
  async "markdown/list"({ cwd, sessionId }, { hub }) {
    const folder = cwd === undefined ? undefined : realFolder(cwd);
    const session = sessionId === undefined ? undefined : (await hub.sessions()).get(sessionId);
    await session?.pluginLoader.ready;
    return (await import("../extensions/markdown/listing.ts")).listMarkdown(folder, session?.plugins);
  },
  "session/steps": upToDate(async ({ transcript }, { itemId }) =>
    (await import("../transcripts/steps.ts")).readSteps(transcript, itemId),
  ),
};
