import * as z from "zod/mini";
import { agentRequests } from "./agents.ts";
import { changeRequests } from "./changes.ts";
import { historyNotifications, historyRequests } from "./history.ts";
import { hookRequests } from "./hooks.ts";
import { hostNotifications, IdeView, ideRequests } from "./ide.ts";
import { Attachment, Id, Prompt } from "./items.ts";
import { limits } from "./limits.ts";
import { markdownRequests } from "./markdown.ts";
import { memoryRequests } from "./memory.ts";
import { pluginRequests } from "./plugins.ts";
import { ModelInfo, ProviderDraft, Setup } from "./providers.ts";
import { remoteNotifications, remoteRequests } from "./remote.ts";
import { done, request } from "./request.ts";
import { serverNotifications, serverRequests } from "./servers.ts";
import { Answer, ItemPage, Mode, ModelRef, SessionEvent, SessionSummary, Snapshot } from "./session.ts";
import { settingsRequests } from "./settings.ts";
import { terminalRequests } from "./terminal.ts";
import { worktreeRequests } from "./worktree.ts";

const text = z.string();
const sessionId = Id;
const paging = { cursor: z.optional(text), limit: z.optional(z.int().check(z.gte(1), z.lte(limits.page))) };
const flag = z.optional(z.boolean());
const newer = { newerCursor: z.nullable(text) };
const choices = { model: z.optional(ModelRef), mode: z.optional(Mode), agentMode: z.optional(text) };

/** What a client asks of the agent. */
export const requests = {
  initialize: request(
    { protocol: z.optional(z.number()), ide: z.optional(IdeView) },
    z.object({
      version: text,
      protocol: z.number(),
      home: text,
      platform: text,
      /** Where a new chat starts: the real path of the IDE's project, else the folder that the user picked last. */
      folder: z.nullable(text),
    }),
  ),

  "setup/get": request({}, Setup),
  "provider/discover": request({ provider: ProviderDraft }, z.array(ModelInfo)),
  /** Sends one tiny request, and fails with what to change. */
  "provider/test": request({ provider: ProviderDraft, model: text }, z.object({ milliseconds: z.number() })),
  /** Also makes `model` the default for new sessions. */
  "provider/save": request({ provider: ProviderDraft, models: z.array(ModelInfo), model: text }, Setup),
  "provider/remove": request({ id: Id }, Setup),

  "folder/recent": request({}, z.array(text)),
  "folder/forget": request({ path: text }, z.array(text)),
  /** Paths may start with `~`. Without one, the home folder. */
  "folder/browse": request(
    { path: z.optional(text) },
    z.object({ path: text, parent: z.nullable(text), folders: z.array(z.object({ name: text, path: text })) }),
  ),
  /** Checks the folder, remembers it, and returns its real path. */
  "folder/pick": request({ path: text }, text),
  /** The best fuzzy matches, relative to `cwd`. Folders end in `/`. */
  "file/search": request({ cwd: text, query: text }, z.array(text)),

  "attachment/put": request({ name: text, mediaType: text, base64: text }, Attachment),
  "attachment/get": request({ id: Attachment.shape.id }, z.object({ base64: text })),

  /** The key is a session's id, or `new`. An empty prompt deletes the draft. */
  "draft/get": request({ key: Id }, z.nullable(Prompt)),
  "draft/set": request({ key: Id, prompt: Prompt }, done),
  /** What the user sent in this folder, newest first, as typed. */
  "prompt/history": request({ cwd: text }, z.array(text)),
  /** Small choices of the interface, kept by the agent because an IDE clears browser storage. */
  "preference/get": request({}, z.record(text, text)),
  "preference/set": request({ key: Id, value: text.check(z.maxLength(256 * 1024)) }, done),

  /** Most recently active first. `all` adds those of `wavedeck run` and the library that no view has attached to. */
  "session/list": request(
    { ...paging, all: z.optional(z.boolean()) },
    z.object({ data: z.array(SessionSummary), nextCursor: z.nullable(text) }),
  ),
  /** Nothing is stored or listed until the first message. With `worktree`, that is made and the session stored. */
  "session/create": request(
    { cwd: text, ...choices, worktree: z.optional(z.object({ base: z.optional(text) })) },
    z.object({ sessionId }),
  ),
  "session/attach": request({ sessionId }, Snapshot),
  "session/detach": request({ sessionId }, done),
  "session/items": request({ sessionId, ...paging }, ItemPage),
  /** The rows around one, however far back. `newerCursor` is null where they reach the last stored row. */
  "session/around": request({ sessionId, itemId: text }, z.extend(ItemPage, newer)),
  "session/newer": request({ sessionId, cursor: text }, z.object({ data: ItemPage.shape.data, ...newer })),
  /** Every stored row that matches, in reading order; past 10,000 rows, the newest. */
  "session/find": request(
    { sessionId, text: text.check(z.minLength(1), z.maxLength(1000)), matchCase: flag, wholeWord: flag, regex: flag },
    z.object({ rows: z.array(z.object({ id: text, count: z.number() })), complete: z.boolean() }),
  ),
  /** What this view has on its screen now, which keeps those sessions from being unread. */
  "session/show": request({ sessionIds: z.array(sessionId) }, done),
  "session/rename": request({ sessionId, title: text }, done),
  /** Points a session at another folder, for when its own is gone. */
  "session/move": request({ sessionId, cwd: text }, done),
  /** Stops it first. Works on a transcript that cannot be read, too. A worktree session goes to the trash. */
  "session/delete": request({ sessionId }, z.object({ restorable: z.boolean(), warning: z.optional(text) })),
  /** Copies up to and including a row, or everything. A user's row is left out and becomes the copy's draft. */
  "session/fork": request({ sessionId, itemId: z.optional(text) }, z.object({ sessionId })),
  /** Returns `markdown`, or with `toFile` the `path` of a file that holds it. */
  "session/export": request(
    { sessionId, toFile: flag },
    z.object({ name: text, markdown: z.optional(text), path: z.optional(text) }),
  ),
  /**
   * Returns once the message is on disk: as a user row with this `id`, or in the queue. Sending an id again does
   * nothing, so a client may retry. The texts `/compact [focus]`, `/clear`, `/model NAME` and `/rename TITLE` are commands.
   */
  "session/send": request({ sessionId, id: z.optional(Id), prompt: Prompt, steer: z.optional(z.boolean()) }, done),
  /** Returns when the turn has ended. */
  "session/stop": request({ sessionId }, done),
  /** For this session only. A model applies from the next turn, a mode at once. */
  "session/configure": request({ sessionId, ...choices }, done),
  "session/answer": request({ sessionId, askId: text, answer: Answer }, done),
  /** A view's half-written reply to an ask, in the view's own format. It ends with the ask. */
  "reply/get": request({ sessionId, askId: text }, z.nullable(text)),
  "reply/set": request({ sessionId, askId: text, text: text.check(z.maxLength(limits.promptText)) }, done),
  /** In an idle session, this sends the message now. */
  "queue/steer": request({ sessionId, id: Id }, done),
  "queue/take": request({ sessionId, id: Id }, Prompt),
  "job/stop": request({ sessionId, jobId: text }, done),

  ...agentRequests,
  ...changeRequests,
  ...worktreeRequests,
  ...ideRequests,
  ...markdownRequests,
  ...settingsRequests,
  ...serverRequests,
  ...pluginRequests,
  ...historyRequests,
  ...hookRequests,
  ...memoryRequests,
  ...terminalRequests,
  ...remoteRequests,
};

/** What the agent tells its clients. */
const notifications = {
  "session/events": z.object({ sessionId, seq: z.number(), events: z.array(SessionEvent) }),
  "session/changed": SessionSummary,
  "session/removed": z.object({ sessionId }),
  /** Some settings, trust or login have changed. The payload is the part that depends on no folder. */
  "setup/changed": Setup,
  ...historyNotifications,
  ...serverNotifications,
  ...remoteNotifications,
  "ide/activeFile": hostNotifications["ide/activeFile"],
  "ide/addToChat": hostNotifications["ide/addToChat"],
  "ide/showSession": hostNotifications["ide/showSession"],
};

/** Sent both ways. The first data on a channel opens it; `text` is one whole JSON-RPC message. */
export const channelNotifications = {
  "channel/data": z.object({ channel: Id, text }),
  "channel/close": z.object({ channel: Id }),
};

export type Method = keyof typeof requests;
export type Params<M extends Method> = z.infer<(typeof requests)[M]["params"]>;
export type Result<M extends Method> = z.infer<(typeof requests)[M]["result"]>;

type Notifications = typeof notifications & typeof channelNotifications;
export type Notification = keyof Notifications;
export type Payload<N extends Notification> = z.infer<Notifications[N]>;
