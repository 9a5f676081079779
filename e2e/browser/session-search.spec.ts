import { writeFileSync } from "node:fs";
import { storeShortSession } from "../src/short-sessions.ts";
import { type App, expect, gate, never, test } from "./fixtures.ts";
import { expectAccessible, expectTree, intercept, open, search, storeTree } from "./sessions.ts";

const DAY = 24 * 60 * 60 * 1000;
const hits = (app: App) => app.page.getByRole("region", { name: "In messages" });

test("titles are filtered as they are typed", async ({ app, page, box }) => {
  storeTree(box, { shop: ["Fix the Cart", "Straße"], blog: ["Feed"] });
  await app.open();
  await page.keyboard.press("Alt+k");
  await page.keyboard.type("cART");
  await expectTree(app, ["shop", "Fix the Cart"]);
  await open(app, "Fix the Cart");
  await expect(search(app)).toHaveValue("cART");
  await search(app).fill("STRASSE");
  await expectTree(app, ["shop", "Straße"]);
  for (const text of ["blog", "z"]) {
    await search(app).fill(text);
    await expect(app.sessions.getByText("No matching conversations")).toBeVisible();
  }
  await expect(hits(app)).toBeHidden();
  await page.keyboard.press("Escape");
  await expectTree(app, ["shop", "Fix the Cart", "Straße", "blog", "Feed"]);
  await expect(search(app)).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(search(app)).not.toBeFocused();
});

test("the filter applies only when confirmed, and narrows both kinds of search", async ({ app, page, box, model }) => {
  storeShortSession(box, "Last week", { createdAt: Date.now() - 3 * DAY, answers: ["A needle"] });
  storeShortSession(box, "Last year", { createdAt: Date.now() - 300 * DAY, answers: ["A needle"] });
  model.script({ hold: never });
  const everything = ["project", "Busy", "Last week", "Last year"];
  const openPanel = () => page.getByRole("button", { name: /^Filter/ }).click();
  const running = page.getByRole("checkbox", { name: "Running" });
  await app.open();
  await app.send("Busy");
  await openPanel();
  await running.check();
  await expectAccessible(app);
  await page.keyboard.press("Escape");
  await expectTree(app, everything);
  await openPanel();
  await expect(running).not.toBeChecked();
  await running.check();
  await app.button("Apply").click();
  await expectTree(app, ["project", "Busy"]);

  await app.button("Filter (on)").click();
  await expect(running).toBeChecked();
  await page.getByRole("checkbox", { name: "Done" }).check();
  await page.getByRole("radio", { name: "Last 7 days" }).check();
  await app.button("Apply").click();
  await expectTree(app, ["project", "Busy", "Last week"]);
  await search(app).fill("needle");
  await expect(hits(app).getByRole("link")).toHaveText([/Last week/]);
  await search(app).fill("last");
  await openPanel();
  await app.button("Reset").click();
  await expectTree(app, ["project", "Last week"]);
  await app.button("Apply").click();
  await expectTree(app, ["project", "Last week", "Last year"]);
});

test("a hit in the messages lands on its message, however far back", async ({ app, page, box }) => {
  const filler = Array.from({ length: 200 }, (_, number) => `Answer ${number}`);
  storeShortSession(box, "Old talk", { folder: "shop", answers: ["Start", 'It said "Zebra" twice', ...filler] });
  const ids = storeTree(box, { blog: ["Broken"] });
  writeFileSync(box.transcriptPath(ids.Broken), 'not a transcript "zebra"\n');
  await app.open();
  await search(app).fill('"zebra"');
  await expect(hits(app).getByRole("link")).toHaveText(/Old talk\s+shop\s+It said "Zebra" twice/);
  await expect(hits(app).locator("mark")).toHaveText('"Zebra"');
  await expect(app.sessions.getByText("No matching conversations")).toBeHidden();
  await expectAccessible(app);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const findField = page.getByRole("textbox", { name: "Find in conversation" });
  await expect(findField).toHaveValue('"zebra"');
  await expect(app.conversation.getByText("Zebra")).toBeInViewport();
  await expect(findField).toBeFocused();
  await expect(hits(app).getByRole("link")).toHaveCount(1);
});

test("the search of messages tells of its progress, failure and limit, and drops stale answers", async ({
  app,
  box,
}) => {
  for (let number = 0; number < 52; number++)
    storeShortSession(box, `Chat ${number}`, { answers: [`common ${number}!`] });
  const rules = await intercept(app);
  const [asked, slow] = [gate(), gate()];
  rules["history/search"] = () => "No ripgrep.";
  await app.open();
  await search(app).fill("common");
  await expect(hits(app)).toContainText("Message search is unavailable.");
  delete rules["history/search"];
  await app.button("Try again").click();
  await expect(hits(app)).toContainText("Only the first 50 are shown");
  await expect(hits(app).getByRole("link")).toHaveCount(50);

  rules["history/search"] = () => {
    asked.open();
    return slow.opened;
  };
  await search(app).fill("common 1");
  await asked.opened;
  await expect(hits(app)).toContainText("Searching messages…");
  await search(app).fill("c");
  await expect(hits(app)).toBeHidden();
  await search(app).fill("common 7!");
  slow.open();
  await expect(hits(app).getByRole("status")).toBeEmpty();
  await expect(hits(app).getByRole("link")).toHaveText([/Chat 7/]);
});

test("titles can be searched while the agent is away, and messages once it is back", async ({ app, box }) => {
  storeTree(box, { shop: ["Cart", "Prices"] });
  await app.open();
  await open(app, "Prices");
  await app.shows("About Prices.");
  await app.killAgent();
  await search(app).fill("cart");
  await expectTree(app, ["shop", "Cart"]);
  await app.restartAgent();
  await expect(hits(app).getByRole("link")).toHaveText([/About Cart/]);
});
