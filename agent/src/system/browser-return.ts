import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
import { ProblemError, toProblem } from "@wavedeck/protocol";

interface Options<T> {
  path: string;
  port?: number;
  /** Other pages in the browser can reach the port, so this or the path must hold something that they cannot guess. */
  expects?(returned: URLSearchParams): boolean;
  redeem(returned: URLSearchParams): Promise<T>;
}

/** The end of one login. The browser brings a code back to a port on this machine, or the user pastes it. */
export class BrowserReturn<T> {
  private readonly outcome = Promise.withResolvers<T>();
  readonly finished = this.outcome.promise;
  private readonly listener: Server = createServer((request, response) => void this.answer(request, response));

  private constructor(private readonly options: Options<T>) {
    const close = (): void => this.listener.close().closeAllConnections();
    this.finished.then(close, close);
  }

  static async listen<T>(options: Options<T>): Promise<BrowserReturn<T>> {
    const back = new BrowserReturn(options);
    await once(back.listener.listen(options.port ?? 0, "127.0.0.1"), "listening");
    return back;
  }

  get address(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}${this.options.path}`;
  }

  /** Takes the code, or the whole address that holds it. After a wrong one, the attempt stays open. */
  async submit(pasted: string): Promise<void> {
    const query = URL.parse(pasted.trim())?.searchParams;
    if (query?.has("code") && this.options.expects?.(query) === false) {
      throw new ProblemError("invalid", "This address belongs to another attempt. Open the page again.");
    }
    const returned = query?.has("code") ? query : new URLSearchParams({ code: pasted.trim() });
    this.outcome.resolve(await this.options.redeem(returned));
  }

  cancel(): void {
    this.outcome.reject(new ProblemError("stopped", "The login was cancelled."));
  }

  /** Settles only once the browser has its page, since the process may end right after. */
  private async answer({ url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, text: string): Promise<void> => {
      response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(text);
      return finished(response).catch(() => {});
    };
    const [path, query] = url.split("?", 2);
    const returned = new URLSearchParams(query);
    if (path !== this.options.path || this.options.expects?.(returned) === false) return reply(404, "Not found.");
    try {
      const result = await this.options.redeem(returned);
      await reply(200, "You are logged in to Wavedeck, and can close this tab.");
      this.outcome.resolve(result);
    } catch (error) {
      await reply(400, toProblem(error).message);
      this.outcome.reject(error);
    }
  }
}
