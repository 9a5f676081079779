import type { HostBridge } from "@wavedeck/protocol";

/** The IDE that shows this page; undefined in a browser. */
export const ide = (globalThis as { wavedeckHost?: HostBridge }).wavedeckHost;
