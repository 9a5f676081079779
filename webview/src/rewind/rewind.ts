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
  readonly leftoversAtom = atom<Leftovers>([]);
  /** The draft before and after the rewound prompt joined it. */
  private returned?: { before: Typed; after: Typed };

  constructor(private readonly address: SessionAddress) {}

  async apply(choice: Omit<Params<"rewind/apply">, "sessionId">): Promise<void> {
    const { host, sessionId } = this.address;
    const { prompt, leftovers } = await host.request("rewind/apply", { sessionId, ...choice });
    store.set(this.leftoversAtom, leftovers);
    this.returned = undefined;
    if (!prompt) return;
    const draft = draftOf(this.address);
    const before = store.get(draft.typedAtom);
    draft.restore(toTyped(prompt));
    this.returned = { before, after: store.get(draft.typedAtom) };
  }

  /** The prompt leaves the composer again, unless the user has touched it. */
  async redo(): Promise<Leftovers> {
    const { host, sessionId } = this.address;
    const leftovers = await host.request("rewind/redo", { sessionId });
    const { returned } = this;
    this.returned = undefined;
    store.set(this.leftoversAtom, []);
    draftOf(this.address).edit((typed) => (typed === returned?.after ? returned.before : typed));
    return leftovers;
  }
}

export const rewindOf = perHostAndKey((host, sessionId) => new Rewind({ host, sessionId }));
