import { hash } from "node:crypto";
import { ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { readCache } from "../system/files.ts";
import { deckPath } from "../system/paths.ts";
import { definitionOf } from "./definitions.ts";
import type { Entry } from "./interpret.ts";
import { withSettingsLock, writeJson } from "./jsonc.ts";
import { mainCheckout } from "./main-checkout.ts";
import { readStoredFiles } from "./stored.ts";

/*
 * The user agrees to values, one by one, and not to a file. So whatever a checkout brings in waits, what was agreed
 * to holds meanwhile, and saving one "always" rule says nothing about the rest of its file.
 */

const Standing = z.object({
  /** Who trusts the folder. `nobody` is the user's own word, which an IDE does not overrule. */
  by: z.optional(z.enum(["user", "ide", "nobody"])),
  accepted: z.array(z.string()),
  declined: z.array(z.string()),
});
type Standing = z.infer<typeof Standing>;
const TrustFile = z.object({ version: z.literal(1), folders: z.record(z.string(), Standing) });

/** A value that waits for trust. Those of a folder's skills and subagents are in no settings file, and are passed in. */
export type Grant = Pick<Entry, "key" | "value" | "layer">;

export const trustPath = (): string => deckPath("trust.json");

const readAll = (): Record<string, Standing> => readCache(trustPath(), TrustFile)?.folders ?? {};
const standingOf = (cwd: string): Standing => readAll()[mainCheckout(cwd)] ?? { accepted: [], declined: [] };

/** A hash, since values may be keys. */
const hashOf = (value: unknown): string => hash("sha256", JSON.stringify(value), "base64url");
const fingerprint = ({ key, value }: Pick<Entry, "key" | "value">): string => hashOf([key, value]);
const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])];

export const digestOf = (waiting: Grant[]): string => hashOf(waiting.map(fingerprint));

export function isTrusted(cwd: string): boolean {
  const { by } = standingOf(cwd);
  return by === "user" || by === "ide";
}

export function isDeclined(cwd: string, waiting: Grant[]): boolean {
  const { accepted, declined } = standingOf(cwd);
  return waiting.map(fingerprint).every((print) => declined.includes(print) || accepted.includes(print));
}

/** Those of a folder's entries that are left out until the user agrees to them. */
export function waitingAmong(cwd: string, entries: Entry[]): Entry[] {
  const powerful = entries.filter(({ pattern, value }) => {
    const { power } = definitionOf(pattern);
    return power === true || power?.(value);
  });
  if (powerful.length === 0) return [];
  const accepted = new Set(standingOf(cwd).accepted);
  const isNew = (entry: Entry): boolean => !accepted.has(fingerprint(entry));
  // Variables go together: without its new address, a folder's key would be sent to the user's.
  const newVariable = powerful.some((entry) => entry.path[0] === "env" && isNew(entry));
  return powerful.filter((entry) => (entry.path[0] === "env" ? newVariable : isNew(entry)));
}

export function unaccepted(cwd: string, grants: Grant[]): Grant[] {
  const accepted = new Set(grants.length > 0 ? standingOf(cwd).accepted : []);
  return grants.filter((grant) => !accepted.has(fingerprint(grant)));
}

function waitingIn(cwd: string, grants: Grant[]): Grant[] {
  const entries = readStoredFiles(cwd).flatMap((file) => file.entries);
  const ofFolder = entries.filter(({ layer }) => layer !== "user");
  return [...waitingAmong(cwd, ofFolder), ...unaccepted(cwd, grants)];
}

/** The caller holds the settings lock. */
function update(cwd: string, change: (standing: Standing) => Partial<Standing>): void {
  const before = standingOf(cwd);
  const after = { ...before, ...change(before) };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  writeJson(trustPath(), { version: 1, folders: { ...readAll(), [mainCheckout(cwd)]: after } });
}

/** Trusts the folder as it is now, and returns what that lets in. With a digest, only if it is still what was shown. */
export function acceptFolder(cwd: string, digest?: string, grants: Grant[] = []): Promise<Grant[]> {
  return withSettingsLock(() => {
    const waiting = waitingIn(cwd, grants);
    if (digest !== undefined && digest !== digestOf(waiting)) {
      throw new ProblemError("invalid", "The folder's settings have changed again. Look through them once more.");
    }
    update(cwd, ({ accepted }) => ({ by: "user", accepted: union(accepted, waiting.map(fingerprint)), declined: [] }));
    return waiting;
  });
}

export function declineFolder(cwd: string, grants: Grant[] = []): Promise<void> {
  return withSettingsLock(() => update(cwd, () => ({ declined: waitingIn(cwd, grants).map(fingerprint) })));
}

export function revokeFolder(cwd: string, grants: Grant[] = []): Promise<void> {
  return withSettingsLock(() => {
    update(cwd, () => ({ by: "nobody", accepted: [] }));
    update(cwd, () => ({ declined: waitingIn(cwd, grants).map(fingerprint) }));
  });
}

/** An IDE's trust stands for the user's first answer. Later changes wait as they do anywhere. */
export async function followIdeTrust(cwd: string, trusted: boolean, grants: Grant[] = []): Promise<void> {
  const applies = (): boolean => standingOf(cwd).by === (trusted ? undefined : "ide");
  if (!applies()) return;
  await withSettingsLock(() =>
    update(cwd, ({ accepted }) => {
      if (!applies()) return {};
      if (!trusted) return { by: undefined, accepted: [] };
      return { by: "ide", accepted: union(accepted, waitingIn(cwd, grants).map(fingerprint)) };
    }),
  );
}

/** Notes what the user put into the folder's files through us, or took out. The caller holds the settings lock. */
export function recordOwnEdit(cwd: string, added: Pick<Entry, "key" | "value">[], removed: Entry[]): void {
  const gone = removed.map(fingerprint);
  update(cwd, ({ accepted }) => ({
    accepted: union(
      accepted.filter((print) => !gone.includes(print)),
      added.map(fingerprint),
    ),
  }));
}
