import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  type Disposable,
  ErrorCodes,
  Message,
  type MessageConnection,
} from "vscode-jsonrpc";
import { limits } from "./limits.ts";
import type { ProblemCode } from "./problem.ts";

/** Resolves once the other side has taken the text, which is how a slow reader is noticed. */
export type Send = (text: string) => void | Promise<void>;

class Reader extends AbstractMessageReader {
  deliver: DataCallback = () => {};

  listen(callback: DataCallback): Disposable {
    this.deliver = callback;
    return { dispose: () => {} };
  }
}

class Writer extends AbstractMessageWriter {
  constructor(private readonly send: Send) {
    super();
  }

  async write(message: Message): Promise<void> {
    await this.send(JSON.stringify(message));
  }

  end(): void {}
}

/**
 * A JSON-RPC connection over anything that carries whole texts: stdio frames, a WebSocket or a channel.
 * The program must first import `vscode-jsonrpc/node` or `vscode-jsonrpc/browser`.
 */
export class Wire {
  readonly connection: MessageConnection;
  private readonly reader = new Reader();

  constructor(private readonly send: Send) {
    this.connection = createMessageConnection(this.reader, new Writer(send));
    this.connection.listen();
  }

  receive(text: string): void {
    // A channel's own wire judges what is inside its envelope, so that the error reaches the sender.
    if (text.length > limits.message && !/"(channel|host)\/data"/.test(text.slice(0, 100))) {
      this.refuseOversized(text.length, leadingId(text));
      return;
    }
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch (error) {
      this.refuse(ErrorCodes.ParseError, "invalid", `The message is not JSON: ${(error as Error).message}`);
      return;
    }
    if (isWellFormed(message)) this.reader.deliver(message);
    else this.refuse(ErrorCodes.InvalidRequest, "invalid", "This is not a JSON-RPC 2.0 message.", leadingId(text));
  }

  refuseOversized(size: number, id: RequestId = null): void {
    const message = `The message has ${size} characters; the limit is ${limits.message}.`;
    this.refuse(ErrorCodes.InvalidRequest, "tooLarge", message, id);
  }

  refuse(code: number, problem: ProblemCode, message: string, id: RequestId = null): void {
    void this.send(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message, data: { problem } } }));
  }

  /** Rejects every pending request. */
  close(): void {
    this.connection.dispose();
  }
}

type RequestId = number | string | null;

/** Lets the sender's pending request fail, instead of waiting forever, without parsing what we refuse to parse. */
function leadingId(text: string): RequestId {
  const match = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(?:(\d+)|"([\w-]*)")/.exec(text.slice(0, 200));
  return match ? (match[2] ?? Number(match[1])) : null;
}

function isWellFormed(value: unknown): value is Message {
  const message = value as (Message & { params?: { id?: unknown } | null }) | null;
  if (message?.jsonrpc !== "2.0") return false;
  // vscode-jsonrpc reads a cancellation's id without checking that there is one.
  if (Message.isNotification(message)) return message.method !== "$/cancelRequest" || message.params?.id != null;
  return Message.isRequest(message) || Message.isResponse(message);
}
