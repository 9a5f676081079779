import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { deckPath } from "../system/paths.ts";

/** Begins each line that a host prints for us, which tells it from what a profile prints. */
export const MARK = "@wavedeck ";

/** What the build wrote about itself. */
export interface Build {
  version: string;
  build: string;
  /** The lockfile's word on each platform's native packages. */
  helpers: Record<string, { version: string; integrity: string }>;
}

/** The bundle's chunks lie side by side. A run from source sends the last build. */
export const bundleFolder = import.meta.filename.endsWith(".ts")
  ? join(import.meta.dirname, "../../../dist")
  : import.meta.dirname;

export const readBuild = (): Build => JSON.parse(readFileSync(join(bundleFolder, "build.json"), "utf8"));

/**
 * Frozen, so that each release finds any other's daemon. Machines may share a home folder but not a socket; a Mac
 * changes its name with the network.
 */
export const daemonName = (): string =>
  `daemon-${hash("sha256", process.platform === "darwin" ? "" : hostname()).slice(0, 8)}`;

export const daemonFolder = (): string => deckPath("remote", daemonName());

export const daemonFile = (name: string): string => join(daemonFolder(), name);

/** Used from inside the daemon's folder, as a socket's whole path may have only about 100 bytes. */
export const SOCKET = "socket";

/** A link to the ssh-agent that the latest connection forwards. Each connection has another, which ends with it. */
export const SSH_AGENT = "agent";
