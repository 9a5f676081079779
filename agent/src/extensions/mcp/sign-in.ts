import {
  type AuthOptions,
  auth,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
} from "@modelcontextprotocol/client";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import { isLoopback } from "../../models/http/address.ts";
import { BrowserReturn } from "../../system/browser-return.ts";
import type { Tokens } from "./tokens.ts";

export interface SignIn {
  /** The page to open. */
  url: string;
  back: BrowserReturn<void>;
}

const isPrivate = (url: URL): boolean => url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));

const failure = (cause: string): ProblemError => new ProblemError("mcp", `The login failed: ${cause}`);

/** Begins OAuth's authorization code flow. Nothing is stored until it has ended well. */
export async function beginSignIn(tokens: Tokens, onSignedIn: () => void): Promise<SignIn> {
  const { url: serverUrl, oauth } = tokens.remote;
  if (!isPrivate(new URL(serverUrl))) throw failure("the token would travel unencrypted. Use an https address.");
  const state = crypto.randomUUID();
  const back = await BrowserReturn.listen({
    path: "/callback",
    port: oauth.callbackPort,
    expects: (returned) => returned.get("state") === state,
    async redeem(returned) {
      const authorizationCode = returned.get("code");
      if (!authorizationCode) throw failure(`${returned.get("error") ?? "no code came back"}.`);
      await run({ authorizationCode, iss: returned.get("iss") ?? undefined });
      onSignedIn();
    },
  });

  // A client registered for Claude Code has `localhost` in its address.
  const redirectUrl = oauth.clientId ? back.address.replace("127.0.0.1", "localhost") : back.address;
  const flow: {
    client?: StoredOAuthClientInformation;
    discovery?: OAuthDiscoveryState;
    resource?: string;
    verifier?: string;
    page?: URL;
  } = { client: oauth.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined };
  const keep = (part: typeof flow): void => void Object.assign(flow, part);
  const configured = [oauth.scopes ?? []].flat().join(" ");
  const scope = configured || computeScopeUnion(tokens.stored?.scope, tokens.challenge.scope);
  const provider: OAuthClientProvider = {
    redirectUrl,
    clientMetadata: {
      client_name: "Wavedeck",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () => flow.client,
    saveClientInformation: (client) => keep({ client }),
    discoveryState: () => flow.discovery,
    saveDiscoveryState: (discovery) => keep({ discovery }),
    saveResourceUrl: (resource) => keep({ resource }),
    codeVerifier: () => flow.verifier ?? "",
    saveCodeVerifier: (verifier) => keep({ verifier }),
    redirectToAuthorization: (page) => keep({ page }),
    tokens: () => undefined,
    saveTokens: (issued) =>
      tokens.store({
        accessToken: issued.access_token,
        refreshToken: issued.refresh_token,
        scope: issued.scope ?? scope,
        client: { client_id: "", ...flow.client },
        issuer: flow.discovery?.authorizationServerUrl ?? serverUrl,
        metadata: flow.discovery?.authorizationServerMetadata,
        resource: flow.resource,
      }),
  };
  const run = (step: Partial<AuthOptions>): Promise<unknown> =>
    auth(provider, { ...tokens.challenge, scope, serverUrl, fetchFn: tokens.fetch, ...step }).catch((error) => {
      throw failure(toProblem(error).message.slice(0, 500));
    });

  try {
    await run({});
    // The server chose this address, and a view is about to open it.
    if (!flow.page || !isPrivate(flow.page)) throw failure("its page is not an https address.");
    return { url: flow.page.href, back };
  } catch (error) {
    back.cancel();
    throw error;
  }
}
