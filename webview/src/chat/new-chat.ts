import { agentOf, type ModelRef, type PermissionMode, type Prompt, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai";
import { draftOf } from "../composer/draft.ts";
import { NOTHING_TYPED } from "../composer/prompt.ts";
import { recentFoldersAtomOf, refreshRecentFolders } from "../folders/recent.ts";
import { openChat, paneOf, replaceChat } from "../navigation/navigation.ts";
import { type Host, perHost } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { sessionOf } from "../session/session.ts";
import { settingsOf } from "../settings/view.ts";
import { placementOf } from "../worktree/placement.ts";

export interface Choices {
  cwd?: string;
  model?: ModelRef;
  mode?: PermissionMode;
  agentMode?: string;
}

/** A chat before its first message: some choices, and no session yet. */
class NewChat {
  private readonly chosenAtom = atom<Choices>({});
  readonly settingsAtom = atom((get) => {
    // An IDE's chats start in its project, whichever folder was picked last.
    const pickedLast = this.host.ideView ? undefined : get(recentFoldersAtomOf(this.host))?.[0];
    const {
      cwd = pickedLast ?? get(this.host.infoAtom)?.folder ?? null,
      model,
      mode,
      agentMode,
    } = get(this.chosenAtom);
    const setup = get(settingsOf(this.host, cwd).setupAtom);
    const stillOffered =
      setup?.providers.some(({ id }) => id === model?.provider) ||
      setup?.agents.some(({ id }) => id === agentOf(model));
    return {
      cwd,
      model: (stillOffered ? model : setup?.model) ?? null,
      mode: mode ?? setup?.mode ?? "default",
      agentMode,
    };
  });
  starting = false;
  /** A retry goes to the session of the first try, which may have got the message after all. */
  private attempt?: { key: string; sessionId: string };

  constructor(private readonly host: Host) {
    host.whenConnected(() => void this.recover());
  }

  choose(choices: Choices): void {
    const before = store.get(this.settingsAtom).model;
    store.set(this.chosenAtom, (chosen) => ({ ...chosen, ...choices }));
    // One agent's mode means nothing to the next.
    if (store.get(this.settingsAtom).model?.provider !== before?.provider)
      store.set(this.chosenAtom, (chosen) => ({ ...chosen, agentMode: undefined }));
    if (choices.cwd) void refreshRecentFolders(this.host);
  }

  async start(id: string, prompt: Prompt): Promise<void> {
    const address = { host: this.host, sessionId: null };
    const token = paneOf(address)?.address.token;
    this.starting = true;
    try {
      const sessionId = await this.deliver(id, prompt);
      const shown = paneOf(address)?.address;
      // The user has begun the next chat meanwhile, and its words and folder are not this session's.
      if (shown && shown.token !== token) store.set(this.chosenAtom, ({ cwd }) => ({ cwd }));
      else this.moveInto(sessionId);
    } finally {
      this.starting = false;
    }
  }

  /** A first message whose receipt was lost has begun a session all the same. */
  private async recover(): Promise<void> {
    const { attempt, host } = this;
    if (!attempt) return;
    const draft = draftOf({ host, sessionId: null });
    if (!(await draft.dropIfStoredIn(attempt.sessionId)) || this.starting) return;
    this.attempt = undefined;
    if (store.get(draft.typedAtom) !== NOTHING_TYPED) return;
    placementOf(host, store.get(this.settingsAtom).cwd ?? "").reset();
    this.moveInto(attempt.sessionId);
  }

  private async deliver(id: string, prompt: Prompt): Promise<string> {
    const { cwd, model } = store.get(this.settingsAtom);
    // Only what the user picked is pinned. Otherwise the session follows the defaults as they change.
    const { model: picked, mode, agentMode } = store.get(this.chosenAtom);
    const placement = placementOf(this.host, cwd ?? "");
    const worktree = await placement.worktree();
    const settings = { cwd: cwd ?? "", model: picked === model ? picked : undefined, mode, agentMode, worktree };
    // A worktree is costly to make, so it also serves a message that was reworded after a failure.
    const key = JSON.stringify([worktree ? null : id, settings]);
    const retried = this.attempt?.key === key ? this.attempt : undefined;
    const { sessionId } = retried ?? (await placement.create(settings));
    this.attempt = { key, sessionId };

    const session = sessionOf(this.host, sessionId);
    const stopWatching = session.watch();
    try {
      await session.attached;
      await this.host.request("session/send", { sessionId, id, prompt });
      this.attempt = undefined;
      placement.reset();
      return sessionId;
    } catch (error) {
      if (!retried || toProblem(error).code !== "notFound") throw error;
      // A session with no message does not outlive the agent's process.
      this.attempt = undefined;
      return await this.deliver(id, prompt);
    } finally {
      stopWatching();
    }
  }

  private moveInto(sessionId: string): void {
    const { host } = this;
    // No choice carries over: a lenient mode must be chosen anew for each chat.
    store.set(this.chosenAtom, {});
    draftOf({ host, sessionId }).restore(draftOf({ host, sessionId: null }).take());
    replaceChat({ host, sessionId: null }, { host, sessionId });
  }
}

export const newChatOf = perHost((host) => new NewChat(host));

/** The words go along. Files and attachments belong to their machine, and wait there. */
export function switchHost(from: Host, to: Host): void {
  const [left, next] = [draftOf({ host: from, sessionId: null }), { host: to, sessionId: null, token: Symbol() }];
  const { text } = store.get(left.typedAtom);
  if (text) {
    left.edit((typed) => ({ ...typed, text: "" }));
    draftOf(next).restore({ ...NOTHING_TYPED, text });
  }
  openChat(next);
}
