import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FrameReader, frame } from "../../src/system/frames.ts";

function read(bytes, sizes, largest = 1000) {
  const seen = [];
  const sink = {
    message: (text) => seen.push(text),
    oversized: (size) => seen.push(size),
    malformed: () => seen.push(null),
  };
  const reader = new FrameReader(sink, largest);
  for (let start = 0, n = 0; start < bytes.length; n++) {
    const end = start + sizes[n % sizes.length];
    reader.push(bytes.subarray(start, end));
    start = end;
  }
  return seen;
}

const sizes = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 });

test("any chunking gives the same messages, and an oversized one is passed over", () =>
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "grapheme", maxLength: 30 })), sizes, (texts, chunks) => {
      const expected = texts.map((text) => (Buffer.byteLength(text) > 24 ? Buffer.byteLength(text) : text));
      expect(read(Buffer.from(texts.map(frame).join("")), chunks, 24)).toEqual(expected);
    }),
  ));

test("the message after any junk arrives whole", () =>
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 9000, size: "max" }), sizes, (junk, chunks) => {
      expect(read(Buffer.concat([junk, Buffer.from(frame("{}"))]), chunks).at(-1)).toBe("{}");
    }),
  ));

test("other headers and other case are fine, and a length that is no number is not", () => {
  expect(read(Buffer.from("content-length: 2\r\nContent-Type: application/json\r\n\r\n{}"), [5])).toEqual(["{}"]);
  expect(read(Buffer.from("Content-Length: -2\r\n\r\n"), [5])).toEqual([null]);
});
