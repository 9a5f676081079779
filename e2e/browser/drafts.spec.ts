import { expect, gate, lastSent, test } from "./fixtures.ts";
import { headings, intercept, mark, open, row, storeTree } from "./sessions.ts";

test("a draft and its chips stay with their session through switches, panes, pages and a restart", async ({
  app,
  page,
  box,
  model,
}) => {
  const ids = storeTree(box, { project: ["Cart", "Prices"] });
  box.write({ "notes.md": "THE NOTES" });
  const chip = app.button("Remove notes.md");
  const expectDraft = async () => {
    await expect(app.composer).toHaveValue("Read @notes.md now");
    await expect(chip).toBeVisible();
  };
  await app.open();
  await open(app, "Cart");
  await page.keyboard.type("Read @not");
  await page.getByRole("option", { name: "notes.md" }).click();
  await page.keyboard.type("now");
  await page.keyboard.press("Alt+ArrowDown");
  await app.shows("About Prices.");
  await expect(app.composer).toHaveValue("");
  await expect(chip).toBeHidden();
  await page.keyboard.press("Alt+ArrowUp");
  await expectDraft();

  await app.button("Board").click();
  await app.button("Back to the current session").click();
  await expectDraft();
  await app.button("Settings").click();
  await expect(app.composer).toBeHidden();
  await app.button("Back to the chat").click();
  await expectDraft();

  await open(app, "Prices");
  await row(app, "Cart").click({ modifiers: ["ControlOrMeta"] });
  await app.button("Close pane").first().click();
  await expectDraft();

  const { client } = box.stdio();
  await expect.poll(() => client.request("draft/get", { key: ids.Cart })).toMatchObject({ text: "Read @notes.md now" });
  expect(await client.request("draft/get", { key: ids.Prices })).toBeNull();
  await app.killAgent();
  await app.restartAgent();
  await page.reload();
  await expectDraft();
  await app.composer.press("Enter");
  await app.answered("OK");
  expect(lastSent(model)).toContain("THE NOTES");
});

test("a view catches up with a draft that another has changed", async ({ app, page, box }) => {
  await app.open();
  await app.composer.fill("Begun here");
  const { client } = box.stdio();
  await expect.poll(() => client.request("draft/get", { key: "new" })).toMatchObject({ text: "Begun here" });
  for (const text of ["Begun here, and finished there", ""]) {
    await client.request("draft/set", { key: "new", prompt: { text } });
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await expect(app.composer).toHaveValue(text);
  }
});

test("what is typed while a session starts goes with it, unless the next chat was asked for", async ({ app, page }) => {
  const rules = await intercept(app);
  const startSlowly = async (text: string, meanwhile: string) => {
    const creating = gate();
    rules["session/create"] = () => creating.opened;
    await app.composer.fill(text);
    await app.composer.press("Enter");
    if (meanwhile === "Another task") await app.button("New chat").click();
    await app.composer.fill(meanwhile);
    creating.open();
  };
  await app.open();
  await startSlowly("First", "And then");
  await app.answered("OK");
  await expect(app.composer).toHaveValue("And then");

  await page.keyboard.press("Alt+n");
  await expect(headings(app)).toHaveText("New chat");
  await startSlowly("Second", "Another task");
  await expect(mark(app, "Second")).toHaveAccessibleName("Done, not yet read");
  await expect(headings(app)).toHaveText("New chat");
  await expect(app.composer).toHaveValue("Another task");
});
