import { homedir } from "node:os";
import { ProblemError, type Setup } from "@wavedeck/protocol";
import { folderGrants } from "../extensions/markdown/grants.ts";
import { installRecords } from "../extensions/plugins/records.ts";
import { followPolicy } from "../organisation/follow.ts";
import type { Login } from "../organisation/login.ts";
import { folderInstructionPaths } from "../sessions/settings-view.ts";
import { setupOf } from "../sessions/setup.ts";
import { accountPath } from "../settings/account.ts";
import { companionsOf } from "../settings/companions.ts";
import { managedSettingsPath, settingsPaths, userSettingsPath } from "../settings/file.ts";
import { providersPath } from "../settings/providers.ts";
import { Settings } from "../settings/settings.ts";
import { followIdeTrust, trustPath } from "../settings/trust.ts";
import { userInstructionsPath } from "../system/paths.ts";

const MOST_WATCHED = 32;

/** Keeps views in step with the files. Turns do not depend on it: each reads them for itself. */
export class LiveSettings {
  /** By folder, the one asked about last at the end. The empty name stands for the user's own files. */
  private readonly watchers = new Map<string, Promise<() => Promise<void>>>();
  private readonly stopFollowing = followPolicy(() => new Settings());
  private attempt?: Login["back"];

  constructor(private readonly tell: (setup: Setup) => Promise<void>) {}

  watch(cwd?: string): void {
    if (cwd !== undefined) {
      const { user: _, ...own } = settingsPaths(cwd);
      const companions = companionsOf(cwd).flatMap(({ layer, path }) => (layer === "user" ? [] : [path]));
      this.keepWatching(cwd, cwd, [...Object.values(own), ...companions, ...folderInstructionPaths(cwd)]);
    }
    const files = [userSettingsPath, userInstructionsPath, managedSettingsPath, accountPath, providersPath, trustPath];
    this.keepWatching("", homedir(), [
      ...files.map((path) => path()),
      ...Object.values(installRecords()),
      ...companionsOf().map(({ path }) => path),
    ]);
  }

  async announce(): Promise<Setup> {
    const setup = setupOf();
    await this.tell(setup);
    return setup;
  }

  async followIde(root: string, trusted: boolean): Promise<void> {
    // If this cannot be stored the folder stays untrusted, and the question says so.
    await followIdeTrust(root, trusted, await folderGrants(root)).catch(() => {});
  }

  get login(): Login["back"] {
    if (this.attempt) return this.attempt;
    throw new ProblemError("notFound", "No login is under way. Start it again.");
  }

  async startLogin(): Promise<string> {
    const login = await (await import("../organisation/login.ts")).beginLogin();
    this.attempt?.cancel();
    this.attempt = login.back;
    return login.url;
  }

  async dispose(): Promise<void> {
    this.stopFollowing();
    this.attempt?.cancel();
    await Promise.all([...this.watchers.keys()].map((name) => this.stopWatching(name)));
  }

  private keepWatching(name: string, root: string, files: string[]): void {
    const changed = (): void => void this.announce().catch(() => {});
    const watcher =
      this.watchers.get(name) ??
      import("../settings/watcher.ts").then(({ watchFiles }) => watchFiles(root, files, changed));
    this.watchers.delete(name);
    this.watchers.set(name, watcher);
    const [oldest] = this.watchers.keys();
    if (oldest !== undefined && this.watchers.size > MOST_WATCHED) void this.stopWatching(oldest);
  }

  private async stopWatching(name: string): Promise<void> {
    const watcher = this.watchers.get(name);
    this.watchers.delete(name);
    await (await watcher)?.();
  }
}
