import { expect, gate, test } from "./fixtures.ts";
import { expectAccessible, expectTree, fromRowMenu, headings, intercept, open, storeTree } from "./sessions.ts";

test("the dialog checks the name, shows it at once, and takes it back if it cannot be stored", async ({
  app,
  page,
  box,
}) => {
  storeTree(box, { shop: ["Cart", "Prices"] });
  const rules = await intercept(app);
  const [asked, refusal] = [[] as unknown[], gate()];
  rules["session/rename"] = async ({ title }) => {
    asked.push(title);
    await refusal.opened;
    return "The disk is full.";
  };
  const dialog = page.getByRole("dialog", { name: "Rename session" });
  const name = dialog.getByRole("textbox");
  await app.open();
  await open(app, "Prices");
  await fromRowMenu(app, "Prices", "Rename");
  await expect(name).toBeFocused();
  await page.keyboard.type("Dropped");
  await expect(name).toHaveValue("Dropped");
  await page.keyboard.press("Escape");
  await expect(app.button("More actions").last()).toBeFocused();

  await fromRowMenu(app, "Prices", "Rename");
  await expect(name).toHaveValue("Prices");
  await name.fill("   ");
  await name.press("Enter");
  await expect(dialog.getByRole("alert")).toHaveText("The name cannot be empty");
  await expectAccessible(app);
  await name.fill("价格");
  await expect(dialog.getByRole("alert")).toBeHidden();
  for (const key of ["Enter", "Escape"]) {
    await name.dispatchEvent("compositionstart");
    await name.press(key);
  }
  await expect(dialog).toBeVisible();
  await expect(headings(app)).toHaveText("Prices");

  await name.press("Enter");
  await name.press("Enter");
  await expectTree(app, ["shop", "Cart", "价格"]);
  await expect(headings(app)).toHaveText("价格");
  refusal.open();
  await expect(dialog.getByRole("alert")).toContainText("The disk is full.");
  await expectTree(app, ["shop", "Cart", "Prices"]);
  await expect(headings(app)).toHaveText("Prices");
  expect(asked).toEqual(["价格"]);

  delete rules["session/rename"];
  await app.button("Save").click();
  await expect(dialog).toBeHidden();
  await app.send("More");
  await app.answered("OK");
  await page.reload();
  await expectTree(app, ["shop", "Cart", "价格"]);
});

test("/rename takes a title, or opens the dialog", async ({ app, page, model }) => {
  await app.open();
  await app.send("/rename Named first");
  await app.send("First words");
  await app.answered("OK");
  await expectTree(app, ["project", "Named first"]);
  await app.send("/rename A better name");
  await expectTree(app, ["project", "A better name"]);
  await app.send("/rename");
  await expect(page.getByRole("textbox", { name: "Session name" })).toBeFocused();
  await page.keyboard.insertText("x".repeat(300));
  await page.keyboard.press("Enter");
  await expect(headings(app)).toHaveText("x".repeat(200));
  await expect(app.composer).toBeFocused();
  expect(model.requests).toHaveLength(1);
});
