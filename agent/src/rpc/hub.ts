import type { Notification, Payload } from "@wavedeck/protocol";
import type { ServerPanel } from "../extensions/servers/panel.ts";
import type { Hosts } from "../remote/hosts.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { Ide } from "./ide.ts";
import type { LiveSettings } from "./live-settings.ts";
import type { Peer } from "./peer.ts";

export interface Listener {
  notify<N extends Notification>(method: N, payload: Payload<N>): Promise<void>;
}

/** What all connections to one agent share. */
export class Hub {
  readonly listeners = new Set<Listener>();
  readonly ide = new Ide((root, trusted) => this.followIde(root, trusted));
  /** Set once a view has asked about hosts, before which no link exists. */
  linked?: Hosts;
  private loaded?: Promise<Sessions>;
  private live?: Promise<LiveSettings>;
  private panel?: Promise<ServerPanel>;

  /** Loaded on first use, which keeps it out of the way of the handshake. */
  sessions(): Promise<Sessions> {
    this.loaded ??= import("../sessions/sessions.ts").then(
      ({ Sessions }) =>
        new Sessions({
          changed: (summary) => this.broadcast("session/changed", summary),
          removed: (sessionId) => this.broadcast("session/removed", { sessionId }),
          editorFor: (cwd) => this.ide.editorFor(cwd),
        }),
    );
    const { loaded } = this;
    // An IDE's word on trust must be stored before the requests that follow it run.
    return this.live?.then(() => loaded) ?? loaded;
  }

  settings(): Promise<LiveSettings> {
    this.live ??= import("./live-settings.ts").then(
      ({ LiveSettings }) =>
        new LiveSettings(async (setup) => {
          (await this.loaded)?.reloadSettings();
          await (await this.panel)?.review();
          this.broadcast("setup/changed", setup);
        }),
    );
    return this.live;
  }

  async hosts(): Promise<Hosts> {
    const { Hosts } = await import("../remote/hosts.ts");
    this.linked ??= new Hosts({
      changed: (host) => this.broadcast("host/changed", host),
      removed: (host) => this.broadcast("host/removed", { host }),
    });
    return this.linked;
  }

  servers(): Promise<ServerPanel> {
    this.panel ??= import("../extensions/servers/panel.ts").then(
      ({ ServerPanel }) => new ServerPanel(() => this.broadcast("server/changed", {})),
    );
    return this.panel;
  }

  leave(peer: Peer): void {
    this.listeners.delete(peer);
    this.ide.remove(peer);
    void this.loaded?.then((sessions) => sessions.show(peer, []));
  }

  broadcast<N extends Notification>(method: N, payload: Payload<N>): void {
    for (const listener of this.listeners) void listener.notify(method, payload);
  }

  async dispose(): Promise<void> {
    this.linked?.dispose();
    await (await this.loaded)?.dispose();
    await (await this.live)?.dispose();
    await (await this.panel)?.dispose();
  }

  private followIde(root: string, trusted: boolean): void {
    this.live = this.settings().then((live) => live.followIde(root, trusted).then(() => live));
  }
}
