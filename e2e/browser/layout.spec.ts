import { bash, expect, test } from "./fixtures.ts";

test.use({ viewport: { width: 380, height: 700 } });

test("at tool-window width the list and the chat take turns; from 760 px they stand side by side", async ({
  app,
  page,
  model,
}) => {
  model.script(`${"A paragraph.\n\n".repeat(80)}OK`);
  await app.open();
  await expect(app.sessions).toBeHidden();
  await app.send("Narrow chat");
  await app.answered("OK");
  await app.button("Show sessions").click();
  await expect(app.composer).toBeHidden();
  await expect(app.sessions.getByRole("link", { name: "Narrow chat" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.composer).toBeFocused();
  await expect(app.conversation.getByText("OK")).toBeInViewport();
  await expect(app.sessions).toBeHidden();

  await page.setViewportSize({ width: 760, height: 700 });
  await expect(app.sessions).toBeVisible();
  await expect(app.composer).toBeVisible();
  await expect(app.button("New chat")).toHaveCount(1);
});

test("long words and commands push no control out of view", async ({ app, model }) => {
  const word = "w".repeat(400);
  model.script({ text: `${word}\n\n\`\`\`\n${word}\n\`\`\``, calls: [bash(`touch ${word} \\\n`.repeat(40))] });
  await app.open();
  await app.send(word);
  for (const name of ["Allow once", "Refuse", "Send", "Stop", "New chat"]) {
    await expect(app.button(name)).toBeInViewport({ ratio: 1 });
  }
  expect(await app.conversation.evaluate((log) => log.scrollWidth - log.clientWidth)).toBe(0);
});
