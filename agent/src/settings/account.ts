import * as z from "zod/mini";
import { readCache } from "../system/files.ts";
import { fixedPath, waveHome } from "../system/paths.ts";
import { managedSettingsPath } from "./file.ts";

export const accountPath = (): string => fixedPath(waveHome(), "auth.json");

export const AccountUser = z.object({ id: z.union([z.string(), z.number()]), email: z.nullish(z.string()) });

const Account = z.object({
  SSO_TOKEN: z.string().check(z.minLength(1)),
  SSO_REFRESH_TOKEN: z.optional(z.string()),
  SSO_TOKEN_EXPIRES_AT: z.optional(z.number()),
  user: z.optional(AccountUser),
  /** The origin that issued the tokens. A login by Wave lacks it until its first use here. */
  origin: z.optional(z.string()),
});
export type Account = z.infer<typeof Account>;

/** The user's login, whichever server it is for. */
export const storedAccount = (): Account | undefined => readCache(accountPath(), Account);

export function accountAt(server: string): Account | undefined {
  const account = storedAccount();
  const { origin } = new URL(server);
  return (account?.origin ?? origin) === origin ? account : undefined;
}

const PolicyCache = z.object({ origin: z.string() });

/** Whether the cached managed settings are this server's. Wave notes no server in them, so then the login says. */
export function ownsPolicy(server: string): boolean {
  const { origin } = new URL(server);
  return (readCache(managedSettingsPath(), PolicyCache)?.origin ?? storedAccount()?.origin ?? origin) === origin;
}

export const accountName = ({ user }: Account): string => String(user?.email ?? user?.id ?? "");

export const serverRoute = (server: string, route: string): string => server.replace(/\/+$/, "") + route;
