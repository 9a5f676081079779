import { randomBytes } from "node:crypto";
import { readText, writePrivate } from "./files.ts";
import { withLock } from "./lock.ts";
import { deckPath } from "./paths.ts";

export const savedToken = (): string | undefined => readText(deckPath("token"))?.trim() || undefined;

/** The web server's password. It outlives the process, so that open pages reconnect after a restart. */
export function serverToken(): Promise<string> {
  return withLock("token", () => {
    const saved = savedToken();
    if (saved) return saved;
    // A stream holds back what could begin a secret, so this one begins as hardly any word ends.
    const token = `WVD${randomBytes(24).toString("hex")}`;
    writePrivate(deckPath("token"), token);
    return token;
  });
}
