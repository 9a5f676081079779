import type { Leftovers, Params } from "@wavedeck/protocol";
import { atom } from "jotai";
import { draftOf } from "../composer/draft.ts";
import { type Typed, toTyped } from "../composer/prompt.ts";
import type { SessionAddress } from "../navigation/navigation.ts";
import { perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

/** The prompt to go back to. */
export interface Target {
  id: string;
  text: string;
}

/** Takes one session back to an earlier prompt, and forward again. */
class Rewind {
  /** What the last rewind, undo or redo left alone. After a redo, the user can still insist. */
  readonly leftAtom = atom<{ leftovers: Leftovers; byRedo?: boolean } | null>(null);
  /** Moves when the conversation gets a different end. */
  readonly jumpsAtom = atom(0);
  /** The draft before and after each rewound prompt joined it. */
  private readonly returned: { promptId: string; before: Typed; after: Typed }[] = [];

  constructor(private readonly address: SessionAddress) {}

  async apply(choice: Omit<Params<"rewind/apply">, "sessionId">): Promise<void> {
    const { host, sessionId } = this.address;
    const { prompt, leftovers } = await host.request("rewind/apply", { sessionId, ...choice });
    this.report(leftovers);
    if (!prompt) return;
    const draft = draftOf(this.address);
    const before = store.get(draft.typedAtom);
    draft.restore(toTyped(prompt));
    this.returned.push({ promptId: choice.promptId, before, after: store.get(draft.typedAtom) });
    store.set(this.jumpsAtom, (jumps) => jumps + 1);
  }

  /** A prompt that is back in the conversation leaves the composer again, unless the user has touched it. */
  async redo(force = false): Promise<void> {
    const { host, sessionId } = this.address;
    this.report(await host.request("rewind/redo", { sessionId, force }), true);
    const last = this.returned.at(-1);
    if (!last || !(await host.request("rewind/prompts", { sessionId })).some(({ id }) => id === last.promptId)) return;
    this.returned.pop();
    draftOf(this.address).edit((typed) => (typed === last.after ? last.before : typed));
    store.set(this.jumpsAtom, (jumps) => jumps + 1);
  }

  report(leftovers: Leftovers, byRedo?: boolean): void {
    store.set(this.leftAtom, leftovers.length > 0 ? { leftovers, byRedo } : null);
  }
}

export const rewindOf = perHostAndKey((host, sessionId) => new Rewind({ host, sessionId }));
