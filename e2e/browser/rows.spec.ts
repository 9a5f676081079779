import { storeSession } from "../src/bench/transcripts.ts";
import { expect, gate, test, violations } from "./fixtures.ts";

test("a message is copied and forked from by keyboard", async ({ app, page, model, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  model.script("First **answer**", "Second answer");
  await app.open();
  await app.send("One");
  await app.answered("First answer");
  await app.send("Two");
  await app.answered("Second answer");
  await app.conversation.focus();
  await page.keyboard.press("Tab");
  await expect(app.button("Copy message").first()).toBeFocused();
  await expect(app.conversation.locator(".message-actions").first()).toHaveCSS("opacity", "1");
  await app.button("Copy reply").first().press("Enter");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("First **answer**");

  await app.button("Fork from here").nth(2).press("Enter");
  await expect(page.getByRole("heading", { name: "One (fork)" })).toBeVisible();
  await expect(app.composer).toHaveValue("Two");
  await app.shows("First answer");
  await expect(app.conversation).not.toContainText("Second answer");
});

test("a compaction is one line that unfolds to its summary", async ({ app, page, model }) => {
  model.script("long answer ".repeat(500), "Second answer", "The **gist** of it");
  await app.open();
  await app.send("One");
  await app.answered("long answer");
  await app.send("Two");
  await app.answered("Second answer");
  await app.send("/compact");
  await page.getByRole("button", { name: /^Compacted from .+ to .+ tokens$/ }).click();
  await expect(app.conversation.getByText("The gist of it")).toBeInViewport();
  expect(await violations(page)).toEqual([]);
});

test("a session that another process runs can be read along, and then continued", async ({ app, page, box, model }) => {
  const id = storeSession(box, "Shared", 4);
  const pause = gate();
  model.script({ text: "Said over there", hold: pause.opened });
  await app.open();
  await app.sessions.getByText("Shared").click();
  await app.shows("Shared ends");
  const run = box.cli(["run", "From a terminal", "--resume", id]);
  await app.shows("From a terminal");
  await expect(page.getByText("Another process is running this session")).toBeVisible();
  await expect(app.composer).toBeDisabled();
  expect(await violations(page)).toEqual([]);
  pause.open();
  await run;
  await app.shows("Said over there");
  await expect(app.composer).toBeEnabled();
});
