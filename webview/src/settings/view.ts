import { type FileLayer, type Problem, type SettingChange, type SettingsView, toProblem } from "@wavedeck/protocol";
import { atom } from "jotai";
import { setupAtomOf } from "../connect/setup.ts";
import { type Host, perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

/** One folder's settings as the agent resolves them, kept up to date for as long as something shows them. */
export class FolderSettings {
  readonly loadedAtom = atom<{ view?: SettingsView; problem?: Problem }>({});
  /** The host's own stands in until the folder's has loaded. */
  readonly setupAtom = atom((get) => get(this.loadedAtom).view?.setup ?? get(setupAtomOf(this.host)));
  private latest?: Promise<void>;

  constructor(
    readonly host: Host,
    readonly cwd: string | undefined,
  ) {
    this.loadedAtom.onMount = () => {
      const unmounted = new AbortController();
      host.on("setup/changed", this.load, unmounted.signal);
      host.whenConnected(this.load, unmounted.signal);
      return () => unmounted.abort();
    };
  }

  readonly load = (): Promise<void> => {
    const show = (loaded: { view?: SettingsView; problem?: Problem }): Promise<void> | undefined => {
      if (this.latest !== loading) return this.latest;
      if (loaded.problem?.code !== "disconnected") store.set(this.loadedAtom, loaded);
      return undefined;
    };
    const loading: Promise<void> = this.host.request("settings/get", { cwd: this.cwd }).then(
      (view) => show({ view }),
      (error: unknown) => show({ problem: toProblem(error) }),
    );
    this.latest = loading;
    return loading;
  };

  /** Resolves when the new values are on show. */
  async save(layer: FileLayer, changes: SettingChange[]): Promise<void> {
    await this.host.request("settings/save", { cwd: this.cwd, layer, changes });
    await this.load();
  }
}

const byFolder = perHostAndKey((host, cwd) => new FolderSettings(host, cwd || undefined));

export const settingsOf = (host: Host, cwd: string | null | undefined): FolderSettings => byFolder(host, cwd ?? "");

export interface SectionProps {
  settings: FolderSettings;
  view: SettingsView;
}
