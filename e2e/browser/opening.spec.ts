import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { storeShortSession } from "../src/short-sessions.ts";
import { expect, gate, test } from "./fixtures.ts";
import {
  expectAccessible,
  expectTree,
  fromRowMenu,
  group,
  headings,
  intercept,
  open,
  row,
  storeTree,
} from "./sessions.ts";

test("a session is in front before it has loaded, the last click wins, and it opens at its end", async ({
  app,
  page,
  box,
}) => {
  const { Cart } = storeTree(box, { shop: ["Cart"] });
  storeShortSession(box, "Long", { answers: [...Array(80).fill("A line.\n\n".repeat(7)), "The very end"] });
  const rules = await intercept(app);
  const slow = gate();
  rules["session/attach"] = ({ sessionId }) => sessionId === Cart && slow.opened;
  await app.open();
  await row(app, "Cart").click();
  await expect(headings(app)).toHaveText("Cart");
  await expect(row(app, "Cart")).toHaveAttribute("aria-current", "page");
  await expect(page.getByText("Loading…")).toBeVisible();
  expect(await page.evaluate("document.getAnimations().map((each) => each.animationName)")).toContain("sweep");
  await expect(page.getByText("No model")).toBeHidden();
  await expect(app.composer).toBeDisabled();
  await expectAccessible(app);

  await open(app, "Long");
  slow.open();
  await app.composer.fill("typing on");
  await expect(app.conversation.getByText("The very end")).toBeInViewport({ ratio: 1 });
  await expect(headings(app)).toHaveText("Long");
});

test("Alt and the arrows go round the tree, through folded groups too", async ({ app, page, box }) => {
  storeTree(box, { shop: ["Cart", "Prices"], blog: ["Feed"] });
  await app.open();
  await group(app, "blog").click();
  const steps = ["Down Cart", "Down Prices", "Down Feed", "Down Cart", "Up Feed", "Up Prices"];
  for (const [direction, title] of steps.map((step) => step.split(" "))) {
    await page.keyboard.press(`Alt+Arrow${direction}`);
    await app.shows(`About ${title}.`);
  }
  await expectTree(app, ["shop", "Cart", "Prices", "blog"]);
});

test("a session whose folder is gone can be read, and pointed at another", async ({ app, page, box }) => {
  storeTree(box, { shop: ["Cart"] });
  rmSync(join(box.root, "shop"), { recursive: true });
  await app.open();
  await row(app, "Cart").click();
  await app.shows("About Cart.");
  await expect(app.composer).toBeDisabled();
  await expectAccessible(app);
  await app.button("Choose another folder").click();
  await page.getByRole("option", { name: /project Recent/ }).click();
  await expectTree(app, ["project", "Cart"]);
  await app.send("Go on");
  await app.answered("OK");
});

test("a session is exported as Markdown, and forked", async ({ app, page, box }) => {
  storeTree(box, { shop: ["Cart"] });
  const choose = async (name: string) => {
    await app.button("Session actions").click();
    await page.getByRole("menuitem", { name }).click();
  };
  await app.open();
  await open(app, "Cart");
  const [download] = await Promise.all([page.waitForEvent("download"), choose("Export as Markdown")]);
  expect(download.suggestedFilename()).toMatch(/Cart.*\.md$/i);
  expect(readFileSync(await download.path(), "utf8")).toContain("About Cart.");

  await choose("Fork session");
  await expect(row(app, "Cart")).toHaveCount(2);
  await expect(row(app, "Cart").first()).toHaveAttribute("aria-current", "page");
  await app.send("Only in the copy");
  await app.answered("OK");
  await row(app, "Cart").last().click();
  await expect(app.conversation).not.toContainText("Only in the copy");
});

test("Back does not bring up a session that was just deleted", async ({ app, page, box }) => {
  storeTree(box, { shop: ["Cart", "Prices"] });
  await app.open();
  await open(app, "Cart");
  await open(app, "Prices");
  await fromRowMenu(app, "Cart", "Delete");
  await app.button("Delete").click();
  await expectTree(app, ["shop", "Prices"]);
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("Not found");
  await expect(app.composer).toBeDisabled();
});
