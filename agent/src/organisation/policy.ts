import { rmSync } from "node:fs";
import * as z from "zod/mini";
import { Rejection } from "../models/errors.ts";
import { accountAt, ownsPolicy } from "../settings/account.ts";
import { managedSettingsPath } from "../settings/file.ts";
import { writeJson } from "../settings/jsonc.ts";
import type { Endpoint } from "../settings/types.ts";
import { readCache } from "../system/files.ts";
import { askServer } from "./server.ts";
import { withToken } from "./tokens.ts";

const Policy = z.looseObject({ checksum: z.optional(z.string()), settings: z.looseObject({}) });

export const forgetPolicy = (): void => rmSync(managedSettingsPath(), { force: true });

/** Brings the cached managed settings up to date. If this throws, the cache is as it was, and stays in force. */
export async function fetchPolicy(server: Endpoint, signal?: AbortSignal): Promise<void> {
  const checksum = ownsPolicy(server.baseURL) && readCache(managedSettingsPath(), Policy)?.checksum;
  const headers: Record<string, string> = checksum ? { "If-None-Match": checksum } : {};
  try {
    const policy = await withToken(server, (apiKey) =>
      askServer({ ...server, apiKey, headers }, "/api/wave/settings", Policy, { signal }),
    );
    // The user may have logged out meanwhile.
    if (!accountAt(server.baseURL)) return;
    const { origin } = new URL(server.baseURL);
    writeJson(managedSettingsPath(), { ...policy, origin, fetchedAt: new Date().toISOString() });
  } catch (error) {
    const status = error instanceof Rejection && error.status;
    if (status === 404) forgetPolicy();
    else if (status !== 304) throw error;
  }
}
