import type { ReplyStep, SeenRequest } from "./scripted-model.ts";

/** A small project with one failing test. */
export const sampleProject: Record<string, string> = {
  "package.json": `${JSON.stringify({ name: "checkout", type: "module", scripts: { test: "node --test --test-reporter=spec" } }, null, 2)}\n`,
  "README.md": "# checkout\n\nPrices a shopping cart. Run the tests with `npm test`.\n",
  "src/cart.js": `/** The price of a cart in cents, less a discount in percent. */
export function total(items, discount = 0) {
  const subtotal = items.reduce((sum, item) => sum + item.price, 0);
  return Math.round(subtotal * (1 - discount / 100));
}
`,
  "test/cart.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";

test("applies a discount", () => {
  assert.equal(total([{ price: 1000, quantity: 1 }], 10), 900);
});

test("counts every unit", () => {
  assert.equal(total([{ price: 250, quantity: 4 }]), 1000);
});
`,
};

const runTests = { name: "Bash", input: { command: "npm test", description: "Run the tests" } };
const read = (file_path: string) => ({ name: "Read", input: { file_path } });

const fix = [
  {
    reasoning: "The failure's own output is the quickest way in.",
    text: "I'll start by running the tests.",
    calls: [runTests],
  },
  { calls: [read("src/cart.js"), read("test/cart.test.js")] },
  {
    text: "`total` adds each item's price once, whatever its quantity.",
    calls: [
      {
        name: "Edit",
        input: {
          file_path: "src/cart.js",
          old_string: "sum + item.price,",
          new_string: "sum + item.price * item.quantity,",
        },
      },
    ],
  },
  { calls: [runTests] },
];

const FIXED = `Both tests pass now. \`total\` in \`src/cart.js:3\` ignored the quantity, so four units cost as much as one:

\`\`\`js
total([{ price: 250, quantity: 4 }]); // was 250, is 1000
\`\`\``;

const ONLY_A_SCRIPT =
  "This model is **scripted**, and knows one thing: ask it to *fix the failing test*, and approve its steps. For real work, start Wavedeck with `npm start` and connect your own model.";

/** The scripted model's part in fixing the sample. It goes by the conversation alone, so it survives a restart. */
export function fixTheSample({ messages }: SeenRequest): ReplyStep & { text?: string } {
  const asked = messages.findLastIndex(({ role, text }) => role === "user" && !text.startsWith("<note>"));
  const since = messages.slice(asked + 1);
  const result = since.at(-1)?.text ?? "";
  const step = since.filter(({ role }) => role === "assistant").length;
  if (!/fix|test|修复|测试/i.test(messages[asked]?.text ?? "") || result.includes("was refused"))
    return { text: ONLY_A_SCRIPT };
  if (/fail 0\b/.test(result)) return { text: step > 1 ? FIXED : "The tests already pass." };
  return fix[step] ?? { text: ONLY_A_SCRIPT };
}
