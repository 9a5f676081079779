import { guardGroup } from "./process-guard.ts";
import { groupsUnder } from "./process-table.ts";
import { killGroups, signalGroup } from "./process-tree.ts";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;

/**
 * The process groups that a program starts. Nothing leads to them once it has crashed or been killed along with us, so
 * they are looked up while it lives.
 */
export class Offspring {
  private readonly releases = new Map<number, () => void>();
  private timer?: NodeJS.Timeout;
  private ending?: Promise<void>;

  constructor(private readonly leader?: number) {}

  /** Looks now, and again for what is about to start. A look reads the whole process table, so the pauses grow. */
  follow(pause = FIRST_PAUSE_MS): void {
    if (!this.leader || this.ending || process.platform === "win32") return;
    this.look(this.leader);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.follow(Math.min(3 * pause, LONGEST_PAUSE_MS)), pause).unref();
  }

  end(): Promise<void> {
    clearTimeout(this.timer);
    this.ending ??= Promise.all([...this.releases].map(([group, release]) => killGroups(group).finally(release))).then(
      () => {},
    );
    return this.ending;
  }

  private look(leader: number): void {
    for (const [group, release] of this.releases) {
      if (signalGroup(group, 0)) continue;
      release();
      this.releases.delete(group);
    }
    for (const group of groupsUnder(leader)) {
      if (group !== leader && !this.releases.has(group)) this.releases.set(group, guardGroup(group));
    }
  }
}
