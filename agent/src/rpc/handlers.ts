import { homedir } from "node:os";
import { PROTOCOL_VERSION, ProblemError } from "@wavedeck/protocol";
import { browseFolder, forgetFolder, pickFolder, recentFolders } from "../sessions/folders.ts";
import { readDraft, readPreferences, saveDraft, savePreference } from "../sessions/view-store.ts";
import { realFolder } from "../system/folder.ts";
import { version } from "../system/version.ts";
import { agentHandlers } from "./agent-handlers.ts";
import { changeHandlers } from "./change-handlers.ts";
import { type Handlers, inSession, upToDate } from "./handler.ts";
import { historyHandlers } from "./history-handlers.ts";
import { hookHandlers } from "./hook-handlers.ts";
import { markdownHandlers } from "./markdown-handlers.ts";
import { memoryHandlers } from "./memory-handlers.ts";
import { pluginHandlers } from "./plugin-handlers.ts";
import { remoteHandlers } from "./remote-handlers.ts";
import { serverHandlers } from "./server-handlers.ts";
import { settingsHandlers } from "./settings-handlers.ts";
import { terminalHandlers } from "./terminal-handlers.ts";

const setup = () => import("../sessions/setup.ts");
const window = () => import("../transcripts/window.ts");
const attachments = () => import("../transcripts/attachments.ts");

export const handlers: Handlers = {
  ...agentHandlers,
  ...changeHandlers,
  ...historyHandlers,
  ...markdownHandlers,
  ...hookHandlers,
  ...memoryHandlers,
  ...remoteHandlers,
  ...pluginHandlers,
  ...serverHandlers,
  ...settingsHandlers,
  ...terminalHandlers,

  initialize({ protocol = PROTOCOL_VERSION, ide }, { hub, peer }) {
    if (protocol !== PROTOCOL_VERSION) {
      throw new ProblemError(
        "version",
        `This agent speaks protocol ${PROTOCOL_VERSION}, not ${protocol}. Update both ends.`,
      );
    }
    if (ide) hub.ide.addView(peer, ide);
    const folder = ide ? realFolder(ide.project) : (recentFolders()[0] ?? null);
    return { version, protocol, home: homedir(), platform: process.platform, folder };
  },

  "setup/get": async () => (await setup()).setupOf(),
  "provider/discover": async ({ provider }, { signal }) => (await setup()).discover(provider, signal),
  "provider/test": async ({ provider, model }, { signal }) => (await setup()).test(provider, model, signal),
  async "provider/save"(params, { hub }) {
    await (await setup()).saveProvider(params);
    return (await hub.settings()).announce();
  },
  async "provider/remove"({ id }, { hub }) {
    await (await setup()).removeProvider(id);
    return (await hub.settings()).announce();
  },

  "folder/recent": recentFolders,
  "folder/forget": ({ path }) => forgetFolder(path),
  "folder/browse": ({ path }) => browseFolder(path),
  "folder/pick": ({ path }) => pickFolder(path),
  "file/search": async ({ cwd, query }, { signal }) =>
    (await import("../sessions/file-search.ts")).searchFiles(cwd, query, signal),

  "attachment/put": async ({ name, mediaType, base64 }) =>
    (await attachments()).storeAttachment(name, mediaType, Buffer.from(base64, "base64")),
  "attachment/get": async ({ id }) => ({ base64: (await attachments()).readAttachment(id).toString("base64") }),

  "draft/get": ({ key }) => readDraft(key),
  "draft/set": ({ key, prompt }) => saveDraft(key, prompt),
  "prompt/history": async ({ cwd }) => (await import("../sessions/prompt-history.ts")).promptHistory(cwd),
  "preference/get": readPreferences,
  "preference/set": ({ key, value }) => savePreference(key, value),

  "session/list": async (params, { hub }) => (await hub.sessions()).tree.list(params),
  "session/create": async (params, { hub, signal }) => ({
    sessionId: (await (await hub.sessions()).create(params, signal)).id,
  }),
  "session/attach": inSession(async (session, { sessionId }, { hub, peer }) => {
    if (session.transcript.header.headless) (await hub.sessions()).tree.join(sessionId);
    const { snapshot, detach } = await session.attach((seq, events) =>
      peer.notify("session/events", { sessionId, seq, events }),
    );
    peer.follow(sessionId, detach);
    return snapshot;
  }),
  // Through the same queue as attaching, which it must not overtake.
  "session/detach": inSession(({ runner }, { sessionId }, { peer }) =>
    runner.inOrder(() => {}).then(() => peer.follow(sessionId)),
  ),
  "session/items": upToDate((session, { limit, cursor }) => session.page(limit, cursor)),
  "session/around": upToDate(async ({ transcript }, { itemId }) => (await window()).readAround(transcript, itemId)),
  "session/newer": upToDate(async ({ transcript }, { cursor }) =>
    (await window()).readNewer(transcript, transcript.offsetOf(cursor)),
  ),
  "session/find": upToDate(async ({ transcript }, query, { signal }) =>
    (await import("../sessions/find.ts")).findRows(transcript, query, signal),
  ),
  "session/show": async ({ sessionIds }, { hub, peer }) => (await hub.sessions()).show(peer, sessionIds),
  "session/rename": inSession((session, { title }) => session.rename(title)),
  "session/move": inSession((session, { cwd }) => session.move(cwd)),
  "session/delete": async ({ sessionId }, { hub }) => (await hub.sessions()).delete(sessionId),
  "session/fork": upToDate(async ({ transcript }, { itemId }, { hub }) => {
    const sessionId = await (await import("../sessions/fork.ts")).forkSession(transcript, itemId);
    await (await hub.sessions()).tree.announce(sessionId);
    return { sessionId };
  }),
  "session/export": upToDate(async ({ transcript }, { toFile = false }) =>
    (await import("../sessions/export.ts")).exportSession(transcript, toFile),
  ),
  "session/send": inSession(({ runner }, { prompt, id, steer }) => runner.send(prompt, { id, steer })),
  "session/stop": inSession(({ runner }) => runner.stop()),
  "session/configure": inSession((session, choices) => session.configure(choices)),
  "session/answer": inSession(({ asks }, { askId, answer }) => asks.answer(askId, answer)),
  "reply/get": inSession(({ asks }, { askId }) => asks.draftOf(askId)),
  "reply/set": inSession(({ asks }, { askId, text }) => asks.keepDraft(askId, text)),
  "queue/steer": inSession(({ runner }, { id }) => runner.steer(id)),
  "queue/take": inSession(({ runner }, { id }) => runner.take(id)),
  "job/stop": inSession(({ workbench }, { jobId }) => workbench.stopJob(jobId)),

  "ide/openFile": (params, { hub, peer }) => hub.ide.askFor(peer, "ide/openFile", params),
  "ide/openLink": (params, { hub, peer }) => hub.ide.askFor(peer, "ide/openLink", params),
  "ide/openProject": (params, { hub, peer }) => hub.ide.askFor(peer, "ide/openProject", params),
  "ide/openSettings": (params, { hub, peer }) => hub.ide.askFor(peer, "ide/openSettings", params),
  "ide/terminal": (params, { hub, peer }) => hub.ide.askFor(peer, "ide/terminal", params),
  async "ide/showDiff"({ diff, applied }, { hub, peer }) {
    const { diffSides } = await import("../sessions/diff-sides.ts");
    await hub.ide.askFor(peer, "ide/showDiff", { path: diff.path, ...diffSides(diff, applied) });
  },
};
