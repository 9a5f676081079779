import { randomBytes } from "node:crypto";
import { ProblemError } from "@wavedeck/protocol";
import { type Account, ownsPolicy, serverRoute, storedAccount } from "../settings/account.ts";
import { Settings } from "../settings/settings.ts";
import type { Endpoint } from "../settings/types.ts";
import { BrowserReturn } from "../system/browser-return.ts";
import { fetchPolicy, forgetPolicy } from "./policy.ts";
import { requestAccount, storeAccount, withAccountLock } from "./tokens.ts";

/** One attempt to log in. */
export interface Login {
  /** The page to open. */
  url: string;
  back: BrowserReturn<Account>;
}

export async function beginLogin(): Promise<Login> {
  const { server } = new Settings();
  if (!server) {
    const remedy = "Enter it in Settings, or run `wavedeck config set env.WAVE_SERVER_URL ADDRESS`.";
    throw new ProblemError("settings", `No server address is set. ${remedy}`);
  }
  const path = `/${randomBytes(16).toString("hex")}`;
  const back = await BrowserReturn.listen({ path, redeem: (returned) => redeem(server, returned) });
  return { url: serverRoute(server.baseURL, `/login?callback_url=${encodeURIComponent(back.address)}`), back };
}

async function redeem(server: Endpoint, returned: URLSearchParams): Promise<Account> {
  const code = returned.get("code");
  const cause = returned.get("error") ?? "no code came back";
  if (!code) throw new ProblemError("unauthorized", `The login failed: ${cause}.`);
  const account = await requestAccount(server, { grant_type: "authorization_code", code });
  if (!account) throw new ProblemError("unauthorized", "The server did not accept this code. It may have run out.");
  await withAccountLock(() => {
    if (!ownsPolicy(server.baseURL)) forgetPolicy();
    storeAccount(account);
  });
  // Awaited, so that the first turn is under the policy. After a failure, each new session tries again.
  await fetchPolicy(server).catch(() => {});
  return account;
}

/** Also drops the managed settings, which came with the login. */
export function logout(): Promise<void> {
  return withAccountLock(() => {
    if (storedAccount()) storeAccount();
    forgetPolicy();
  });
}
