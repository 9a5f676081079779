import type { Page } from "@playwright/test";
import axe from "axe-core";
import { fixTheSample, sampleProject } from "../src/sample.ts";
import { bash, expect, PIXEL, test } from "./fixtures.ts";

const RICH_REPLY = `### What changed

The cart ignored **quantity**; see [the notes](https://example.com/notes) and \`total()\`.

- [x] Fix the sum
- [ ] Add a test for an empty cart

| Case | Before | After |
|---|--:|--:|
| Four units | 250 | 1000 |

> Prices stay in cents.

\`\`\`ts
// A discount applies to the whole cart.
export const price = (cart: Cart): string => \`\${total(cart.items, 10) / 100} EUR\`;
\`\`\``;

/** Checks what is on screen, in both themes. */
async function check(page: Page, view: string) {
  await page.evaluate(`void (window.axe || (() => { ${axe.source} })())`);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
  }
}

for (const width of [380, 1280]) {
  test.describe(`at ${width} px`, () => {
    test.use({ viewport: { width, height: 800 } });

    test("setting up passes axe", async ({ app, page, model }) => {
      await app.openFresh();
      await expect(app.button("Custom address")).toBeVisible();
      await check(page, "connect");
      await app.button("Custom address").click();
      await page.getByLabel("Address").fill(model.url);
      await app.button("Find models").click();
      await page.getByRole("option", { name: "scripted-1" }).click();
      model.script({ status: 404, body: { error: { message: "No such model." } } });
      await app.button("Test connection").click();
      await expect(page.getByRole("alert")).toBeVisible();
      await check(page, "provider");
      await app.button("Save").click();
      await expect(app.button("Choose a folder")).toBeVisible();
      await check(page, "welcome");
      await app.button("Choose a folder").click();
      await expect(page.getByRole("option")).not.toHaveCount(0);
      await check(page, "folder");
      await page.keyboard.press("Escape");
      await app.button("Settings").click();
      await expect(page.getByRole("tab", { name: "Models and providers" })).toBeVisible();
      await check(page, "settings");
      await page.getByRole("tab", { name: "Models and providers" }).click();
      await check(page, "providers");
      await app.killAgent();
      await check(page, "reconnecting");
      await app.restartAgent();
      await page.goto(`http://127.0.0.1:${app.server.port}/`);
      await expect(page.getByRole("heading")).toBeVisible();
      await check(page, "no token");
    });

    test("a conversation passes axe", async ({ app, page, box, model }) => {
      box.write(sampleProject);
      model.otherwise(fixTheSample);
      await app.open();
      await app.send("Fix the failing test");
      await expect(app.button("Always allow")).toBeVisible();
      await check(page, "command");
      await app.button("Always allow").click();
      await expect(page.getByRole("region", { name: "Edit this file?" }).locator("[style*=keyword]")).not.toHaveCount(
        0,
      );
      await check(page, "diff");
      await app.button("Allow once").click();
      await app.answered("Both tests pass now.");
      await app.conversation.getByRole("button", { name: "Run npm test" }).last().click();
      await check(page, "tools");

      model.script(RICH_REPLY);
      await app.send("What changed?");
      await expect(app.conversation.getByText("// A discount")).toHaveAttribute("style", /comment/);
      await page.locator("input[type=file]").setInputFiles({ name: "shot.png", mimeType: "image/png", buffer: PIXEL });
      await app.composer.pressSequentially("Look at @c");
      await expect(page.getByRole("option")).not.toHaveCount(0);
      await check(page, "markdown and files");
      for (const name of ["Permission mode", "Model:", "Context used"]) {
        await page.getByRole("button", { name }).click();
        await check(page, name);
        await page.keyboard.press("Escape");
      }
      if (width < 760) await app.button("Show sessions").click();
      await check(page, "sessions");
    });

    test("questions, the plan and the queue pass axe", async ({ app, page, model }) => {
      const todos = [
        { content: "Read the cart", status: "completed" },
        { content: "Choose the storage", status: "in_progress" },
        { content: "Write the migration", status: "pending" },
      ];
      const options = [
        { label: "Postgres", description: "Already used for orders" },
        { label: "SQLite", description: "No server to run" },
      ];
      const questions = [{ question: "Where should carts be stored?", header: "Storage", options }];
      model.script(
        { calls: [{ name: "TodoWrite", input: { todos } }, bash("sleep 600", { run_in_background: true })] },
        { calls: [{ name: "AskUserQuestion", input: { questions } }] },
        { calls: [{ name: "ExitPlanMode", input: { plan: RICH_REPLY } }] },
        { status: 401, body: { error: { message: "That key has expired." } } },
      );
      await app.open();
      await app.chooseMode("Bypass permissions");
      await app.send("Store the carts");
      await page.getByRole("radio", { name: "SQLite" }).check();
      await app.send("And update the README");
      await page.getByRole("button", { name: "To-dos 1/3", exact: false }).last().click();
      await check(page, "question");
      await app.chooseMode("Plan");
      await app.button("Answer").click();
      await expect(app.button("Approve")).toBeVisible();
      await check(page, "plan");
      await app.button("Approve").click();
      await app.answered("The key was not accepted");
      await check(page, "failure");
    });
  });
}
