import { expect, test } from "./fixtures.ts";
import { expectAccessible, expectTree, intercept, storeTree } from "./sessions.ts";

test("/resume lists every stored session, and one from the command line then joins the tree", async ({
  app,
  page,
  box,
  model,
}) => {
  storeTree(box, { shop: ["Cart"] });
  box.connect(model);
  model.script("Said in a terminal");
  await box.cli(["run", "From a script"]);
  const rules = await intercept(app);
  await app.open();
  await expectTree(app, ["shop", "Cart"]);

  rules["session/list"] = () => "The folder cannot be read.";
  await page.keyboard.type("/resume\n");
  const dialog = page.getByRole("dialog", { name: "Resume a session" });
  await expect(dialog.getByRole("alert")).toContainText("The folder cannot be read.");
  delete rules["session/list"];
  await app.button("Try again").click();
  await expect(dialog.getByRole("listitem")).toHaveText([/From a script.*project$/, /Cart.*shop$/]);
  await expectAccessible(app);
  await dialog.getByRole("textbox").fill("SHOP");
  await expect(dialog.getByRole("listitem")).toHaveText([/Cart/]);
  await dialog.getByRole("textbox").fill("script");
  await page.keyboard.press("Enter");
  await app.shows("Said in a terminal");
  await expect(app.composer).toBeFocused();
  await app.send("And on");
  await app.answered("OK");
  await page.keyboard.type("/resume\n");
  await expect(dialog.getByRole("listitem")).toHaveCount(2);
  await page.keyboard.press("Escape");
  await expect(dialog).toBeHidden();
  await expect(page.locator("dialog")).toHaveCount(0);
  await page.keyboard.type("Typing goes on");
  await expect(app.composer).toHaveValue("Typing goes on");

  await app.killAgent();
  await app.restartAgent();
  await page.reload();
  await expectTree(app, ["project", "From a script", "shop", "Cart"]);
});
