import * as fc from "fast-check";
import { expect, test } from "vitest";
import { MASK, Secrets } from "../../src/system/secrets.ts";

const keys = ["sk-abcabc12", "sk-abcabc12-longer", "tok_sk-abc"];
const secrets = new Secrets([...keys, "ollama", undefined]);

test("text masked in pieces equals text masked whole", () =>
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...keys, "sk-abc", "tok_", " ", "x")),
      fc.integer({ min: 1, max: 25 }),
      (parts, size) => {
        const text = parts.join("");
        const stream = secrets.stream();
        let masked = "";
        for (let start = 0; start < text.length; start += size) masked += stream.push(text.slice(start, start + size));
        expect(masked + stream.flush()).toBe(secrets.mask(text));
      },
    ),
    { numRuns: 500 },
  ));

test("a placeholder is left alone", () => {
  expect(secrets.mask("ollama sk-abcabc12-longer")).toBe(`ollama ${MASK}`);
});
