import { hash } from "node:crypto";
import {
  type AuthorizationServerMetadata,
  type AuthProvider,
  extractWWWAuthenticateParams,
  OAuthError,
  OAuthErrorCode,
  refreshAuthorization,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { type Fetch, fetchWith } from "../../models/http/fetch.ts";
import { withSettingsLock, writeJson } from "../../settings/jsonc.ts";
import { type StoredSignIn, signInsPath, storedSignIns } from "../../settings/server-keys.ts";
import type { Env } from "../../settings/types.ts";
import { withLock } from "../../system/lock.ts";
import type { Remote } from "./launch.ts";

const REQUEST_MS = 15_000;
const PASSING: string[] = [OAuthErrorCode.ServerError, OAuthErrorCode.TemporarilyUnavailable];

/** The sign-in at one address. Nothing is registered or discovered here: that waits until the user signs in. */
export class Tokens implements AuthProvider {
  /** What the server's last refusal said about signing in. */
  challenge: { resourceMetadataUrl?: URL; scope?: string } = {};
  /** For authorization servers, which never get the server's own headers. */
  readonly fetch: Fetch;
  private readonly id: string;
  private sent?: string;
  private renewing?: Promise<void>;

  constructor(
    readonly remote: Remote,
    env: Env,
  ) {
    this.id = hash("sha256", remote.url);
    this.fetch = (url, init) => fetchWith(env)(url, { ...init, signal: AbortSignal.timeout(REQUEST_MS) });
  }

  get stored(): StoredSignIn | undefined {
    return storedSignIns()[this.id];
  }

  store(signIn: StoredSignIn | undefined): Promise<void> {
    return withSettingsLock(() =>
      writeJson(signInsPath(), { version: 1, servers: { ...storedSignIns(), [this.id]: signIn } }),
    );
  }

  async token(): Promise<string | undefined> {
    this.sent = this.stored?.accessToken;
    return this.sent;
  }

  onUnauthorized({ response }: { response: Response }): Promise<void> {
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
    this.challenge = { resourceMetadataUrl, scope };
    const refused = this.sent;
    // A refresh token may work only once, so neither two calls nor two processes may spend it.
    this.renewing ??= withLock(`sign-in-${this.id.slice(0, 16)}`, () => this.renew(refused)).finally(() => {
      this.renewing = undefined;
    });
    return this.renewing;
  }

  private async renew(refused: string | undefined): Promise<void> {
    const { stored } = this;
    if (stored && stored.accessToken !== refused) return;
    if (!stored?.refreshToken) throw new UnauthorizedError();
    try {
      const tokens = await refreshAuthorization(stored.issuer, {
        metadata: stored.metadata as AuthorizationServerMetadata | undefined,
        clientInformation: stored.client,
        refreshToken: stored.refreshToken,
        resource: stored.resource,
        fetchFn: this.fetch,
      });
      const refreshToken = tokens.refresh_token ?? stored.refreshToken;
      await this.store({ ...stored, accessToken: tokens.access_token, refreshToken });
    } catch (error) {
      if (!(error instanceof OAuthError) || PASSING.includes(error.code)) throw error;
      await this.store(undefined);
      throw new UnauthorizedError();
    }
  }
}
