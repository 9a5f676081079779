import { ProblemError } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { Rejection } from "../models/errors.ts";
import { type Account, AccountUser, accountAt, accountPath } from "../settings/account.ts";
import { writeJson } from "../settings/jsonc.ts";
import type { Endpoint } from "../settings/types.ts";
import { readCache } from "../system/files.ts";
import type { Fields } from "../system/json.ts";
import { withLock } from "../system/lock.ts";
import { askServer } from "./server.ts";

/** A token this close to its end could run out on the way. */
const RENEW_WITHIN_MS = 60_000;

const Grant = z.object({
  token: z.string().check(z.minLength(1)),
  refreshToken: z.nullish(z.string()),
  expiresIn: z.nullish(z.number()),
  user: z.optional(AccountUser),
});

/** A refresh token may work only once, so processes take turns. */
export const withAccountLock = <T>(change: () => T | Promise<T>): Promise<T> => withLock("login", change);

/** Wave keeps this file too, so its other keys stay. The caller holds the lock. */
export function storeAccount(account?: Account): void {
  const json: Fields = readCache(accountPath(), z.looseObject({})) ?? {};
  const { SSO_TOKEN, SSO_REFRESH_TOKEN, SSO_TOKEN_EXPIRES_AT, user, origin, ...others } = json;
  writeJson(accountPath(), { ...others, ...account });
}

/** Undefined if the server refuses the code or the refresh token. */
export async function requestAccount(server: Endpoint, body: object, earlier?: Account): Promise<Account | undefined> {
  try {
    const { token, refreshToken, expiresIn, user } = await askServer(server, "/api/auth/token", Grant, { body });
    return {
      SSO_TOKEN: token,
      SSO_REFRESH_TOKEN: refreshToken ?? earlier?.SSO_REFRESH_TOKEN,
      SSO_TOKEN_EXPIRES_AT: expiresIn ? Date.now() + expiresIn * 1000 : undefined,
      user: user ?? earlier?.user,
      origin: new URL(server.baseURL).origin,
    };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    if (error.status === 400 || error.status === 401) return undefined;
    throw new ProblemError("serverError", `${new URL(server.baseURL).host} answered ${error.status} to the login.`);
  }
}

const endsWithin = (account: Account, milliseconds: number): boolean =>
  (account.SSO_TOKEN_EXPIRES_AT ?? Infinity) < Date.now() + milliseconds;

/** The login's token, renewed first if it is about to end or is the `refused` one. */
async function currentToken(server: Endpoint, refused?: string): Promise<string> {
  const isStale = (account: Account): boolean => account.SSO_TOKEN === refused || endsWithin(account, RENEW_WITHIN_MS);
  const stored = accountAt(server.baseURL);
  const renew = async (): Promise<Account | undefined> => {
    const account = accountAt(server.baseURL);
    if (!account) return undefined;
    const { SSO_REFRESH_TOKEN: refresh_token } = account;
    const next =
      refresh_token && isStale(account)
        ? await requestAccount(server, { grant_type: "refresh_token", refresh_token }, account)
        : { ...account, origin: new URL(server.baseURL).origin };
    storeAccount(next);
    return next;
  };
  const keepIfValid = (error: unknown): Account => {
    if (stored && !refused && !endsWithin(stored, 0)) return stored;
    throw error;
  };
  const account =
    !stored || (stored.origin && !isStale(stored)) ? stored : await withAccountLock(renew).catch(keepIfValid);
  if (account) return account.SSO_TOKEN;
  throw new ProblemError("unauthorized", "Your login has ended. Use /login, or run `wavedeck login`.");
}

/** Sends a request with the login's token, and once more with a new one if the server has withdrawn it early. */
export async function withToken<T>(server: Endpoint, send: (apiKey: string) => Promise<T>): Promise<T> {
  const token = await currentToken(server);
  try {
    return await send(token);
  } catch (error) {
    if (!(error instanceof Rejection && error.status === 401)) throw error;
    const renewed = await currentToken(server, token);
    if (renewed === token) throw error;
    return send(renewed);
  }
}
