import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BlockStream } from "./block-stream.ts";

const pieces = [
  ..."\n|\n|\n\n|\n\n|\n\n|\r\n|  |    |\t|word|好|# |- |* |1. |2|. |> |```|```js\n|~~~|---|===".split("|"),
  ..."**,_,`,[x] ,[a],[a]: http://a.test,](http://b.test),<div>,</div>,<pre>,<!--,-->,\\,| a | b |\n,|-|-|\n".split(
    ",",
  ),
];
const documents = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));

/** How blank lines are shared out between a block and the gap after it makes no difference to what is drawn. */
const drawn = (blocks: unknown) => JSON.stringify(blocks, (key, value) => (key === "raw" ? undefined : value));

test("streamed Markdown equals one-shot Markdown at every step", async () => {
  await fc.assert(
    fc.property(documents, fc.integer({ min: 1, max: 7 }), fc.boolean(), (text, step, mend) => {
      const stream = new BlockStream();
      for (let end = step; end < text.length + step; end += step) {
        const soFar = text.slice(0, end);
        if (mend) stream.parse(soFar, true);
        expect(drawn(stream.parse(soFar))).toBe(drawn(new BlockStream().parse(soFar)));
      }
    }),
    { seed: 2027, numRuns: 1000 },
  );
}, 60_000);

test("finished blocks are not parsed again", () => {
  const stream = new BlockStream();
  const before = stream.parse("# Title\n\nFirst.\n\nSecond.\nThi");
  const after = stream.parse("# Title\n\nFirst.\n\nSecond.\nThird.");
  expect(after[0]).toBe(before[0]);
  expect(after[1]).toBe(before[1]);
  expect(after[2]).toMatchObject({ text: "Second.\nThird." });
});

test("a text that was replaced starts over", () => {
  const stream = new BlockStream();
  stream.parse("One.\n\nTwo.\n\nThree.");
  expect(stream.parse("Other.")).toMatchObject([{ text: "Other." }]);
});

test("open emphasis is closed while streaming, and left alone at the end", () => {
  const stream = new BlockStream();
  expect(stream.parse("Very **bol", true)).toMatchObject([{ tokens: [{}, { type: "strong" }] }]);
  expect(stream.parse("Very **bol")).toMatchObject([{ tokens: [{ text: "Very **bol" }] }]);
});
