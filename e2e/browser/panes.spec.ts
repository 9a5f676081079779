import { type App, bash, expect, test } from "./fixtures.ts";
import { expectAccessible, fromRowMenu, headings, open, row, storeTree } from "./sessions.ts";

const pane = (app: App, number: number) => app.page.getByRole("group", { name: `Pane ${number}` });

test("panes open by menu, modified click and drag, and are resized, focused, closed and reloaded", async ({
  app,
  page,
  box,
}) => {
  storeTree(box, { shop: ["Cart", "Prices", "Tax", "Stock"] });
  await app.open();
  await open(app, "Cart");
  await fromRowMenu(app, "Prices", "Open beside");
  await expect(app.composer.nth(1)).toBeFocused();
  await row(app, "Tax").dragTo(pane(app, 1), { targetPosition: { x: 20, y: 200 } });
  await expect(headings(app)).toHaveText(["Tax", "Cart", "Prices"]);
  await row(app, "Stock").click({ modifiers: ["ControlOrMeta"] });
  await expect(headings(app)).toHaveText(["Tax", "Stock", "Prices"]);
  await row(app, "Prices").click();
  await expect(app.composer.nth(2)).toBeFocused();
  await page.keyboard.press("Alt+o");
  await expect(app.composer.first()).toBeFocused();
  await page.keyboard.press("Alt+q");
  await expect(headings(app)).toHaveText(["Stock", "Prices"]);
  await expect(app.composer.first()).toBeFocused();

  const divider = page.getByRole("separator", { name: "Resize the panes" });
  await divider.press("ArrowRight");
  await expect(divider).toHaveAttribute("aria-valuenow", "55");
  await divider.hover();
  await page.mouse.down();
  await page.mouse.move(300, 400);
  await page.mouse.up();
  expect((await pane(app, 1).boundingBox())?.width).toBeCloseTo(260, -1);

  await pane(app, 2).getByText("About Prices.").click();
  await row(app, "Cart").click();
  await page.reload();
  await expect(headings(app)).toHaveText(["Stock", "Cart"]);
  await expect(app.composer.nth(1)).toBeFocused();
  expect((await pane(app, 1).boundingBox())?.width).toBeCloseTo(260, -1);
  await app.button("New chat").click({ modifiers: ["ControlOrMeta"] });
  await expect(headings(app)).toHaveText(["Stock", "Cart", "New chat"]);
  await page.keyboard.type("Born in a pane\n");
  await expect(headings(app)).toHaveText(["Stock", "Cart", "Born in a pane"]);
  await page.goto(app.server.url);
  await expect(headings(app)).toHaveText(["New chat"]);
});

test("each pane shows its own request, also one above the other in a tool window", async ({
  app,
  page,
  box,
  model,
}) => {
  storeTree(box, { shop: ["Cart", "Prices"] });
  model.script({ calls: [bash("touch one")] }, { calls: [bash("touch two")] });
  await app.open();
  await open(app, "Cart");
  await app.send("One");
  await expect(app.button("Allow once")).toBeVisible();
  await row(app, "Prices").click({ modifiers: ["ControlOrMeta"] });
  await expect(app.composer.nth(1)).toBeFocused();
  await page.keyboard.type("Two\n");
  await expect(pane(app, 2).getByRole("region", { name: "Run this command?" })).toContainText("touch two");
  await expect(app.button("View")).toBeHidden();
  await expectAccessible(app);

  await page.setViewportSize({ width: 380, height: 900 });
  await expect(page.getByRole("separator")).toHaveAttribute("aria-orientation", "horizontal");
  for (const number of [1, 2]) await expect(app.button("Send").nth(number - 1)).toBeInViewport({ ratio: 1 });
  await pane(app, 1).getByRole("button", { name: "Allow once" }).click();
  await expect(pane(app, 1)).toContainText("OK");
  await expect(app.button("Allow once")).toHaveCount(1);
});
