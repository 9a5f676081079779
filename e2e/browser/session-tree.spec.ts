import { existsSync, writeFileSync } from "node:fs";
import { expect, gate, halves, never, test } from "./fixtures.ts";
import {
  expectAccessible,
  expectTree,
  fromRowMenu,
  group,
  headings,
  intercept,
  mark,
  open,
  row,
  storeTree,
  tree,
} from "./sessions.ts";

test("sessions are grouped by folder, keep their place, and run on in the background", async ({ app, box, model }) => {
  storeTree(box, { shop: ["Cart", "Prices"], blog: ["Feed"] });
  const pause = gate();
  model.script({ text: halves("One, ", pause.opened, "two.") });
  await app.open();
  await open(app, "Prices");
  await app.send("Count");
  await expect(mark(app, "Prices")).toHaveAccessibleName("Running");
  await app.button("New chat").click();
  await app.button("New chat").click();
  await expect(mark(app, "Prices")).toHaveAccessibleName("Running");
  pause.open();
  await expect(mark(app, "Prices")).toHaveAccessibleName("Done, not yet read");
  await expect(app.button("View")).toBeHidden();
  await expectTree(app, ["shop", "Cart", "Prices", "blog", "Feed"]);
  await expectAccessible(app);

  await open(app, "Prices");
  await app.shows("One, two.");
  await open(app, "Feed");
  await expect(mark(app, "Prices")).toBeHidden();
});

test("the keyboard reaches every row, and deletes only through the button and its dialog", async ({
  app,
  page,
  box,
}) => {
  const ids = storeTree(box, { shop: ["Cart", "Prices"], blog: ["Feed"] });
  const press = async (key: string, focused: ReturnType<typeof row>) => {
    await page.keyboard.press(key);
    await expect(focused).toBeFocused();
  };
  await app.open();
  await group(app, "shop").focus();
  for (const next of [row(app, "Cart"), row(app, "Prices"), group(app, "blog"), row(app, "Feed")])
    await press("Tab", next);
  await press("ArrowDown", row(app, "Cart"));
  await press("ArrowUp", row(app, "Feed"));
  await press("ArrowUp", row(app, "Prices"));
  await press("End", row(app, "Feed"));
  await press("Home", row(app, "Cart"));
  await press("Delete", row(app, "Cart"));
  await press("Backspace", row(app, "Cart"));

  const trash = app.button("Delete session").first();
  await press("ArrowRight", trash);
  await press("ArrowLeft", row(app, "Cart"));
  await press("ArrowRight", trash);
  await press("Enter", app.button("Cancel"));
  await expectAccessible(app);
  await press("Enter", trash);
  await press("ArrowRight", app.button("More actions").first());
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitem")).toHaveText(["Open beside", "Rename", "Delete session"]);
  await expectAccessible(app);
  await press("Escape", app.button("More actions").first());
  await press("ArrowLeft", trash);
  await press("Space", app.button("Cancel"));
  await press("Tab", app.button("Delete"));
  await press("Enter", row(app, "Prices"));
  expect(existsSync(box.transcriptPath(ids.Cart))).toBe(false);
  await press("Space", app.composer);
  await app.shows("About Prices.");
});

test("a long tree draws only what is in view, and the keys still reach its ends", async ({ app, page, box }) => {
  storeTree(box, { shop: Array.from({ length: 700 }, (_, number) => `Chat ${number}.`) });
  await app.open();
  await expect(group(app, "shop")).toContainText("700");
  expect(await tree(app).getByRole("link").count()).toBeLessThan(50);
  await row(app, "Chat 0.").focus();
  for (let step = 0; step < 45; step++) await page.keyboard.press("Tab");
  await expect(row(app, "Chat 45.")).toBeFocused();
  await page.keyboard.press("End");
  await expect(row(app, "Chat 699.")).toBeFocused();
  await expect(row(app, "Chat 699.")).toBeInViewport({ ratio: 0.95 });
});

test("deleting the open session stops it and leaves a new chat; a refusal changes nothing", async ({
  app,
  page,
  model,
}) => {
  const rules = await intercept(app);
  model.script({ text: "Working", hold: never });
  await app.open();
  await app.send("Doomed");
  await app.shows("Working");
  rules["session/delete"] = () => "The disk is read-only.";
  await fromRowMenu(app, "Doomed", "Delete session");
  await app.button("Delete").click();
  await expect(page.getByRole("dialog")).toContainText("The disk is read-only.");
  await expectTree(app, ["project", "Doomed"]);
  delete rules["session/delete"];
  await app.button("Delete").click();
  await expect(headings(app)).toHaveText("New chat");
  await expect(app.sessions).toContainText("No conversations yet");
  await expect(app.composer).toBeFocused();
});

test("another process's changes show, and a damaged transcript is marked", async ({ app, page, box }) => {
  const ids = storeTree(box, { shop: ["Cart", "Prices", "Broken"] });
  writeFileSync(box.transcriptPath(ids.Broken), "not a transcript\n");
  await app.open();
  await expectTree(app, ["shop", "Cart", "Prices", "Unreadable", "Untitled"]);
  await open(app, "Prices");
  const { client } = box.stdio();
  await client.request("session/rename", { sessionId: ids.Cart, title: "Basket" });
  await client.request("session/delete", { sessionId: ids.Prices });
  await expectTree(app, ["shop", "Basket", "Unreadable", "Untitled"]);
  await expect(headings(app)).toHaveText("New chat");

  await expect(mark(app, "Untitled")).toHaveAccessibleName("Cannot be opened");
  await row(app, "Untitled").click();
  await expect(page.getByRole("alert")).toContainText("does not begin with a session header");
  await expectAccessible(app);
  await fromRowMenu(app, "Untitled", "Delete session");
  await app.button("Delete").click();
  await expectTree(app, ["shop", "Basket"]);
});

test("folding outlasts a restart and an empty group, and nothing unfolds by itself", async ({ app, page, box }) => {
  const ids = storeTree(box, { shop: ["Cart"], project: ["Old"] });
  await app.open();
  await group(app, "shop").click();
  await group(app, "project").press("Enter");
  await group(app, "shop").press("Space");
  await expectTree(app, ["shop", "Cart", "project"]);
  const { client } = box.stdio();
  await expect.poll(() => client.request("preference/get", {})).toEqual({ foldedGroups: `local:${box.project}` });
  await client.request("session/delete", { sessionId: ids.Old });

  await app.killAgent();
  await app.restartAgent();
  await page.reload();
  await expectTree(app, ["shop", "Cart"]);
  await app.send("Fresh");
  await expectTree(app, ["project", "shop", "Cart"]);
  await page.getByRole("searchbox").fill("fresh");
  await expectTree(app, ["project"]);
});
