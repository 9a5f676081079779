import { PassThrough } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { wire } from "../../src/engine/hosted/wire.ts";

const messages = fc.array(fc.string({ unit: "grapheme" }).map((method) => ({ jsonrpc: "2.0", method })));

test("messages arrive whole between other lines, however the bytes are cut and the lines end", async () => {
  await fc.assert(
    fc.asyncProperty(
      messages,
      fc.constantFrom("\n", "\r\n", "\nLoading…\n", '\n{"level":"info"}\n', "\n\n\ufeff"),
      fc.integer({ min: 1, max: 50 }),
      async (sent, separator, size) => {
        const input = new PassThrough();
        const junk = new Set();
        const on = { message() {}, junk: (line) => junk.add(line), broken: expect.unreachable };
        const reader = wire(input, new PassThrough(), on).readable.getReader();
        const bytes = Buffer.from(sent.map((message) => JSON.stringify(message)).join(separator));
        for (let start = 0; start < bytes.length; start += size) input.write(bytes.subarray(start, start + size));
        input.end();
        for (const message of sent) expect((await reader.read()).value).toEqual(message);
        if (sent.length > 1 && separator.trim()) expect(junk).toContain(separator.trim());
      },
    ),
  );
});
