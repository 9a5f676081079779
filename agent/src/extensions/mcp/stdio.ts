import { mkdirSync } from "node:fs";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { PRIVATE_FOLDER } from "../../system/files.ts";
import { type Program, ServerProcess } from "../../system/server-process.ts";
import { neutralFolder } from "./launch.ts";

export const MESSAGE_MIB = 32;

/** The client's own transport ends only the process that it started, which behind `npx` is not the server. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the connection closed. */
  ending?: string;
  private process?: ServerProcess;

  constructor(
    private readonly program: Program,
    private readonly mask: (text: string) => string,
  ) {}

  async start(): Promise<void> {
    if (this.program.cwd === neutralFolder()) mkdirSync(neutralFolder(), { recursive: true, mode: PRIVATE_FOLDER });
    this.process = new ServerProcess(this.program, this.mask);
    const buffer = new ReadBuffer({ maxBufferSize: MESSAGE_MIB * 1024 * 1024 });
    this.process.stdout.on("data", (chunk: Buffer) => this.receive(buffer, chunk));
    void this.process.ending.then((ending) => {
      this.ending ??= ending;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.process?.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    await this.process?.kill();
  }

  private receive(buffer: ReadBuffer, chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      this.ending ??= `It sent a message of more than ${MESSAGE_MIB} MiB.`;
      void this.close();
    }
    for (;;) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Servers log to stdout by mistake.
      }
    }
  }
}
