import type { Notification, Payload } from "@wavedeck/protocol";
import type { Sessions } from "../sessions/sessions.ts";
import { Ide } from "./ide.ts";

export interface Listener {
  notify<N extends Notification>(method: N, payload: Payload<N>): Promise<void>;
}

/** What all connections to one agent share. */
export class Hub {
  readonly listeners = new Set<Listener>();
  readonly ide = new Ide();
  private loaded?: Promise<Sessions>;

  /** Loaded on first use, which keeps it out of the way of the handshake. */
  sessions(): Promise<Sessions> {
    this.loaded ??= import("../sessions/sessions.ts").then(
      ({ Sessions }) =>
        new Sessions({
          onChange: (summary) => this.broadcast("session/changed", summary),
          editorFor: (cwd) => this.ide.editorFor(cwd),
        }),
    );
    return this.loaded;
  }

  broadcast<N extends Notification>(method: N, payload: Payload<N>): void {
    for (const listener of this.listeners) void listener.notify(method, payload);
  }

  async dispose(): Promise<void> {
    await (await this.loaded)?.dispose();
  }
}
