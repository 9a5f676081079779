import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** An organisation's server on loopback: login, tokens, managed settings, and a gateway in front of a model server. */
export class Organisation {
  /** The one code that logs in. */
  readonly code = "code-0123456789";
  /** Undefined answers 404. */
  policy?: object;
  /** In seconds. */
  tokenLife = 3600;
  /** What the login page sends the browser back with. */
  loginAnswer = `code=${this.code}`;
  /** A status for every request for the settings, or no answer at all. */
  outage?: number | "silent";
  /** Each request as "route status". */
  readonly seen: string[] = [];
  token = "";
  private refreshToken = "";
  private issued = 0;
  private readonly server = createServer((incoming, response) => void this.serve(incoming, response));

  private constructor(private readonly modelUrl: string) {}

  static async start(model: { url: string }): Promise<Organisation> {
    const organisation = new Organisation(model.url);
    await once(organisation.server.listen(0, "127.0.0.1"), "listening");
    return organisation;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  withdraw({ refresh = false } = {}): void {
    this.token = "withdrawn";
    if (refresh) this.refreshToken = "withdrawn";
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(incoming.url ?? "", this.url);
    const answer = (status: number, body?: object, headers = {}): void => {
      this.seen.push(`${pathname} ${status}`);
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(body && JSON.stringify(body));
    };
    if (pathname === "/login") {
      return answer(302, undefined, { location: `${searchParams.get("callback_url")}?${this.loginAnswer}` });
    }
    if (pathname === "/api/auth/token") return answer(...this.grant((await json(incoming)) as Record<string, string>));
    if (incoming.headers.authorization !== `Bearer ${this.token}`) return answer(401, { error: "Log in." });
    if (pathname === "/api/wave/settings") {
      if (this.outage === "silent") return void this.seen.push(`${pathname} silent`);
      if (this.outage || !this.policy) return answer(this.outage ?? 404);
      const checksum = Buffer.from(JSON.stringify(this.policy)).toString("base64url");
      if (incoming.headers["if-none-match"] === checksum) return answer(304);
      return answer(200, { uuid: "policy", checksum, settings: this.policy });
    }
    const { method, headers } = incoming;
    const onward = request(this.modelUrl + pathname.replace("/api/v1", ""), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward.on("error", () => response.destroy()));
  }

  /** A refresh token works once. */
  private grant({ grant_type, code, refresh_token }: Record<string, string>): [number, object] {
    const valid = grant_type === "refresh_token" ? refresh_token === this.refreshToken : code === this.code;
    if (!valid) return [400, { error: "invalid_grant" }];
    this.token = `access-token-${++this.issued}`;
    this.refreshToken = `refresh-token-${this.issued}`;
    const { token, refreshToken, tokenLife: expiresIn } = this;
    return [200, { token, refreshToken, expiresIn, user: { id: "7", email: "ada@example.com" } }];
  }
}
