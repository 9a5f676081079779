import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
import { ProblemError, toProblem } from "@wavedeck/protocol";
import { type Account, ownsPolicy, serverRoute, storedAccount } from "../settings/account.ts";
import { Settings } from "../settings/settings.ts";
import type { Endpoint } from "../settings/types.ts";
import { fetchPolicy, forgetPolicy } from "./policy.ts";
import { requestAccount, storeAccount, withAccountLock } from "./tokens.ts";

/** One attempt to log in. The browser brings a code back to a port on this machine, or the user pastes it. */
export class Login {
  readonly finished: Promise<Account>;
  /** Other pages in the browser can reach the port, but cannot guess this and log the user in as someone else. */
  private readonly callback = `/${randomBytes(16).toString("hex")}`;
  private readonly listener: Server = createServer((request, response) => void this.answer(request, response));
  private settle!: { resolve(account: Account): void; reject(error: unknown): void };

  private constructor(private readonly server: Endpoint) {
    this.finished = new Promise((resolve, reject) => {
      this.settle = { resolve, reject };
    });
    const close = (): void => this.listener.close().closeAllConnections();
    this.finished.then(close, close);
  }

  static async start(): Promise<Login> {
    const { server } = new Settings();
    if (!server) {
      const remedy = "Enter it in Settings, or run `wavedeck config set env.WAVE_SERVER_URL ADDRESS`.";
      throw new ProblemError("settings", `No server address is set. ${remedy}`);
    }
    const login = new Login(server);
    await once(login.listener.listen(0, "127.0.0.1"), "listening");
    return login;
  }

  /** The page to open. */
  get url(): string {
    const { port } = this.listener.address() as AddressInfo;
    const back = encodeURIComponent(`http://127.0.0.1:${port}${this.callback}`);
    return serverRoute(this.server.baseURL, `/login?callback_url=${back}`);
  }

  /** Takes the code, or the whole address that holds it. After a wrong one, the attempt stays open. */
  async submit(pasted: string): Promise<void> {
    const code = (URL.canParse(pasted.trim()) && new URL(pasted.trim()).searchParams.get("code")) || pasted.trim();
    this.settle.resolve(await this.redeem(code));
  }

  cancel(): void {
    this.settle.reject(new ProblemError("stopped", "The login was cancelled."));
  }

  private async redeem(code: string): Promise<Account> {
    const account = await requestAccount(this.server, { grant_type: "authorization_code", code });
    if (!account) throw new ProblemError("unauthorized", "The server did not accept this code. It may have run out.");
    await withAccountLock(() => {
      if (!ownsPolicy(this.server.baseURL)) forgetPolicy();
      storeAccount(account);
    });
    // Awaited, so that the first turn is under the policy. After a failure, each new session tries again.
    await fetchPolicy(this.server).catch(() => {});
    return account;
  }

  /** Settles only once the browser has its page, since the process may end right after. */
  private async answer({ url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, text: string): Promise<void> => {
      response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(text);
      return finished(response).catch(() => {});
    };
    const [path, query] = url.split("?", 2);
    if (path !== this.callback) return reply(404, "Not found.");
    const returned = new URLSearchParams(query);
    try {
      const code = returned.get("code");
      const cause = returned.get("error") ?? "no code came back";
      if (!code) throw new ProblemError("unauthorized", `The login failed: ${cause}.`);
      const account = await this.redeem(code);
      await reply(200, "You are logged in to Wavedeck, and can close this tab.");
      this.settle.resolve(account);
    } catch (error) {
      await reply(400, toProblem(error).message);
      this.settle.reject(error);
    }
  }
}

/** Also drops the managed settings, which came with the login. */
export function logout(): Promise<void> {
  return withAccountLock(() => {
    if (storedAccount()) storeAccount();
    forgetPolicy();
  });
}
