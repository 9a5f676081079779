import type { LiveTurn } from "./turn.ts";

/** Decides when auto memory looks back on a session's turns: every few of them, and only while none is running. */
export class Afterthought {
  private turnsSince = 0;
  private thinking?: AbortController;

  /** `idle` is false if the next turn has begun at once. */
  turnEnded(turn: LiveTurn, idle: boolean): void {
    const { intake, settings } = turn;
    const remember = intake.engine?.remember;
    if (!remember) return;
    if (++this.turnsSince < (settings.resolver.get("autoMemoryFrequency")?.value ?? 1) || !idle) return;
    this.thinking = new AbortController();
    const { signal } = this.thinking;
    remember(signal).then(
      () => {
        if (!signal.aborted) this.turnsSince = 0;
      },
      // The session is gone, or another process has taken it over.
      () => {},
    );
  }

  /** A local server answers one request at a time, so this gives way. It is still due after the next turn. */
  giveWay(): void {
    this.thinking?.abort();
  }
}
