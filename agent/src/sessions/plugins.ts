import type { PluginNews, Problem } from "@wavedeck/protocol";
import { type Plugin, wantsPlugins } from "../extensions/plugins/plugin.ts";
import type { Selection } from "../extensions/plugins/selection.ts";
import type { Session } from "./session.ts";

const code = () => import("../extensions/plugins/selection.ts");
const NONE: readonly Plugin[] = [];

/** Loads a session's plugins when it opens and when the user asks, and has the news in between. */
export class PluginLoader {
  news: PluginNews | null = null;
  /** Settles when the first load is done. */
  readonly ready: Promise<void>;
  private selection?: Selection;
  private readonly ending = new AbortController();

  constructor(private readonly session: Session) {
    this.ready = this.load();
  }

  get plugins(): readonly Plugin[] {
    return this.selection?.plugins ?? NONE;
  }

  get problems(): Problem[] {
    return this.selection?.problems ?? [];
  }

  /** A running turn keeps what it began with. */
  async reload(): Promise<void> {
    await this.ready;
    await this.load();
    this.news = { type: "reloaded", names: this.plugins.map(({ name }) => name), problems: this.problems };
    this.session.reloadSettings();
  }

  /** Compares with what is on disk, after the session has read its settings again. */
  review(): void {
    const { session, selection, ending } = this;
    if (ending.signal.aborted) return;
    if (selection) {
      const { changed, fetching } = selection.review(
        session.settings,
        session.options.answerer ? undefined : ending.signal,
      );
      if (changed) this.news = { type: "changed" };
      else if (this.news?.type === "changed") this.news = null;
      // Whatever that brings in is a change like any other.
      void fetching?.then(() => session.reloadSettings());
    } else if (wantsPlugins(session.settings)) {
      void Promise.all([code(), this.ready]).then(([{ Selection }]) => {
        this.selection ??= new Selection();
        session.reloadSettings();
      });
    }
  }

  /** The report of a reload has been read once the user goes on. */
  acknowledge(): void {
    if (this.news?.type === "reloaded") this.news = null;
  }

  dispose(): void {
    this.ending.abort();
    this.selection?.dispose();
  }

  private async load(): Promise<void> {
    const { session, ending } = this;
    if (!this.selection && !wantsPlugins(session.settings)) return;
    const { Selection, fetchMissing } = await code();
    // A program's first turn is often its only one, and nobody is there to reload.
    if (session.options.answerer)
      await fetchMissing(session.settings, AbortSignal.any([ending.signal, session.runner.stopSignal]));
    if (ending.signal.aborted) return;
    this.selection ??= new Selection();
    this.selection.load(session.settings);
  }
}
