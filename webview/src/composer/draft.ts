import { type Problem, type Prompt, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai";
import { upload } from "../attachments/upload.ts";
import { HeldDraft } from "../hosts/held-draft.ts";
import type { ChatAddress } from "../navigation/navigation.ts";
import { PROJECT_SUFFIX } from "../navigation/project.ts";
import { type Host, perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { merge, NOTHING_TYPED, type Typed, toPrompt, toTyped } from "./prompt.ts";

const SAVE_DELAY_MS = 250;

/** What the user is writing in one chat. The agent keeps a copy, so that it survives a reload. */
export class Draft {
  readonly typedAtom = atom(NOTHING_TYPED);
  readonly uploadsAtom = atom(0);
  readonly problemAtom = atom<Problem | null>(null);
  /** What the agent holds; undefined until that is known. */
  private saved?: Typed;
  private saveTimer?: ReturnType<typeof setTimeout>;
  private sending = 0;
  /** The agent may have got this after all, and ignores an id that it has seen. */
  private unconfirmed?: { id: string; content: string };
  private readonly held?: HeldDraft;
  private readonly heldRestored?: Promise<void>;

  constructor(
    private readonly host: Host,
    private readonly key: string,
  ) {
    if (host.name !== null) {
      this.held = new HeldDraft(host, key);
      this.heldRestored = this.held.read().then((prompt) => void (prompt && this.restore(toTyped(prompt))));
    }
    host.whenConnected(() => void (this.saved ? this.save() : this.load()));
    for (const type of ["pagehide", "blur"]) addEventListener(type, () => void this.save());
    addEventListener("focus", () => void this.catchUp());
  }

  edit(change: (typed: Typed) => Typed): void {
    store.set(this.typedAtom, change);
    clearTimeout(this.saveTimer);
    this.saveTimer = setTimeout(() => void this.save(), SAVE_DELAY_MS);
  }

  /** Puts a message back in front of whatever has been typed since. */
  restore(earlier: Typed): void {
    this.edit((typed) => merge(earlier, typed));
  }

  take(): Typed {
    const typed = store.get(this.typedAtom);
    this.edit(() => NOTHING_TYPED);
    return typed;
  }

  async attach(files: File[]): Promise<void> {
    store.set(this.problemAtom, null);
    store.set(this.uploadsAtom, (count) => count + files.length);
    for (const file of files) {
      try {
        const attachments = [await upload(this.host, file)];
        this.edit((typed) => merge(typed, { ...NOTHING_TYPED, attachments }));
      } catch (error) {
        store.set(this.problemAtom, toProblem(error));
      }
      store.set(this.uploadsAtom, (count) => count - 1);
    }
  }

  /** Empties the composer at once. If delivery fails the text comes back, with the reason. */
  async send(deliver: (id: string, prompt: Prompt) => Promise<void>): Promise<void> {
    const typed = this.take();
    const prompt = toPrompt(typed);
    const content = JSON.stringify(prompt);
    const id = this.unconfirmed?.content === content ? this.unconfirmed.id : crypto.randomUUID();
    this.unconfirmed = undefined;
    store.set(this.problemAtom, null);
    this.sending++;
    this.held?.hold(typed);
    try {
      await deliver(id, prompt);
      this.held?.release();
    } catch (error) {
      this.unconfirmed = { id, content };
      this.restore(typed);
      store.set(this.problemAtom, toProblem(error));
    }
    this.sending--;
    await this.save();
  }

  /** Only the answer may have been lost. A message that turns out to have arrived leaves the composer again. */
  dropIfDelivered(arrived: (id: string) => boolean): void {
    if (!this.unconfirmed || !arrived(this.unconfirmed.id)) return;
    if (JSON.stringify(toPrompt(store.get(this.typedAtom))) === this.unconfirmed.content) this.take();
    this.unconfirmed = undefined;
    store.set(this.problemAtom, null);
  }

  /** Asks the session itself, which may have gone on for pages since. Resolves to whether the message is there. */
  async dropIfStoredIn(sessionId: string): Promise<boolean> {
    const itemId = this.unconfirmed?.id;
    if (!itemId || !(await this.host.request("session/around", { sessionId, itemId }).catch(() => null))) return false;
    this.dropIfDelivered((id) => id === itemId);
    return true;
  }

  private async load(): Promise<void> {
    await this.heldRestored;
    const stored = await this.host.request("draft/get", { key: this.key }).catch(() => null);
    if (!this.host.connected) return;
    this.saved = stored ? toTyped(stored) : NOTHING_TYPED;
    const typed = store.get(this.typedAtom);
    if (typed === NOTHING_TYPED) store.set(this.typedAtom, this.saved);
    // A held draft may have grown out of the stored one.
    else this.restore(this.held && typed.text.includes(this.saved.text) ? { ...this.saved, text: "" } : this.saved);
  }

  /** Takes what another view has written or sent meanwhile, unless this one holds words that are stored nowhere. */
  private async catchUp(): Promise<void> {
    const { saved } = this;
    const untouched = (): boolean => store.get(this.typedAtom) === saved && this.sending === 0;
    if (!untouched()) return;
    const stored = await this.host.request("draft/get", { key: this.key }).catch(() => undefined);
    if (stored === undefined || !untouched()) return;
    const typed = stored ? toTyped(stored) : NOTHING_TYPED;
    if (JSON.stringify(typed) === JSON.stringify(saved)) return;
    this.saved = typed;
    store.set(this.typedAtom, typed);
  }

  /** The stored copy outlives a message that is still on its way. */
  private async save(): Promise<void> {
    const prompt = store.get(this.typedAtom);
    if (prompt === (this.saved ?? NOTHING_TYPED) || this.sending > 0) return;
    // A link that is about to drop gives no sign of it, so this does not wait for a failure.
    this.held?.hold(prompt);
    if (!this.saved) return;
    this.saved = prompt;
    try {
      await this.host.request("draft/set", { key: this.key, prompt });
      if (this.saved === prompt && this.sending === 0) this.held?.release();
    } catch {
      // The text is safe in this view. A copy equals no draft, so the next edit or reconnection saves again.
      this.saved = { ...prompt };
    }
  }
}

const draftByKey = perHostAndKey((host, key) => new Draft(host, key));

export function draftOf({ host, sessionId }: ChatAddress): Draft {
  return draftByKey(host, sessionId ?? `new${PROJECT_SUFFIX}`);
}
