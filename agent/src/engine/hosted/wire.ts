import type { Readable, Writable } from "node:stream";
import type { AnyMessage, Stream } from "@agentclientprotocol/sdk";
import { parseJson } from "../../models/json.ts";
import { isFields } from "../../system/json.ts";

const LONGEST_MESSAGE = 32 * 1024 * 1024;
/** A banner or a stray log line is let through. This much with no message between is no accident. */
const MOST_JUNK = 1024 * 1024;

export interface WireEvents {
  message(): void;
  junk(line: string): void;
  broken(cause: string): void;
}

/** Lines of JSON, as in the SDK's own stream, which however drops the other lines, and they often say what is wrong. */
export function wire(input: Readable, output: Writable, on: WireEvents): Stream {
  let [rest, junk, open] = ["", 0, true];
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      function take(line: string): void {
        const message = parseJson(line);
        junk = isFields(message) && message.jsonrpc === "2.0" ? 0 : junk + line.length + 1;
        if (junk > 0) on.junk(line);
        else if (open) {
          on.message();
          controller.enqueue(message as AnyMessage);
        }
      }
      input.setEncoding("utf8").on("data", (chunk: string) => {
        const lines = chunk.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop() ?? "";
        for (const line of lines) take(line.trim());
        if (junk > MOST_JUNK) on.broken("prints something other than the Agent Client Protocol");
        if (rest.length > LONGEST_MESSAGE) on.broken(`sent a line of more than ${LONGEST_MESSAGE} characters`);
      });
      input.on("end", () => take(rest.trim()));
    },
    cancel() {
      open = false;
      input.destroy();
    },
  });
  // The end of the process is reported by its exit, with the reason.
  output.on("error", () => {});
  return {
    readable,
    writable: new WritableStream({ write: (message) => void output.write(`${JSON.stringify(message)}\n`) }),
  };
}
