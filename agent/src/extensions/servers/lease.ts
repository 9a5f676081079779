import type { Sources } from "./declared.ts";

/** One kind of server, as far as letting go is concerned. With no sources, the owner wants none. */
export type Trim = (owner: Lease, sources?: Sources) => Promise<void>;

const IDLE_MS = 30 * 60_000;

/** What a session or a view holds of the shared servers. It loads no code until there is one. */
export class Lease {
  /** The trouble with servers that the owner has been told of. */
  readonly told = new Set<string>();
  private readonly kinds = new Set<Trim>();
  private followed?: Sources;
  private expiry?: NodeJS.Timeout;

  constructor(private readonly idleMs = IDLE_MS) {}

  get isHeld(): boolean {
    return this.kinds.size > 0;
  }

  /** Notes that servers of a kind are in use from now on. */
  use(kind: Trim): void {
    this.kinds.add(kind);
    this.followed = undefined;
    clearTimeout(this.expiry);
  }

  /** For an owner at rest: lets go of the servers that it no longer has, and of the others after a while. */
  rest(sources: Sources): void {
    const { kinds, followed } = this;
    if (kinds.size === 0 || (followed?.settings === sources.settings && followed.plugins === sources.plugins)) return;
    if (!followed) this.expiry = setTimeout(() => void this.end(), this.idleMs).unref();
    this.followed = sources;
    for (const trim of kinds) void trim(this, sources);
  }

  async end(): Promise<void> {
    clearTimeout(this.expiry);
    const kinds = [...this.kinds];
    this.kinds.clear();
    await Promise.all(kinds.map((trim) => trim(this)));
  }
}
