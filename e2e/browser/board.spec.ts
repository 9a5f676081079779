import { existsSync } from "node:fs";
import { join } from "node:path";
import { type App, bash, expect, gate, test } from "./fixtures.ts";
import { expectAccessible, headings, open, row, storeTree } from "./sessions.ts";

const column = (app: App, name: string) => app.page.getByRole("region", { name });
const card = (app: App, title: string) => app.page.locator(".board").getByRole("link", { name: title });

test("the columns follow the sessions, narrow to a project, and lead back to the chats", async ({
  app,
  page,
  box,
  model,
}) => {
  storeTree(box, { shop: ["Cart", "Prices"], blog: ["Feed"] });
  const end = gate();
  model.script({ text: "Done", hold: end.opened });
  await app.open();
  await open(app, "Cart");
  await app.send("Go");
  await app.button("Board").click();
  await expect(app.button("Board")).toHaveAttribute("aria-pressed", "true");
  await expect(column(app, "Waiting 0")).toContainText("No sessions");
  await expect(column(app, "Running 1")).toContainText("Cart shop");
  await expectAccessible(app);
  end.open();
  await expect(column(app, "Done 3")).toContainText("Cart");

  await app.button("Project: All projects").click();
  await page.getByRole("menuitemradio", { name: "blog" }).click();
  await expect(column(app, "Done 1").getByRole("link")).toHaveText([/Feed/]);
  await card(app, "Feed").click();
  await app.shows("About Feed.");
  for (const way of [app.button("Board"), app.button("Back to the current session"), row(app, "Feed")]) {
    await app.button("Board").click();
    await way.click();
    await expect(headings(app)).toHaveText("Feed");
    await expect(app.button("Board")).toHaveAttribute("aria-pressed", "false");
  }
});

for (const width of [380, 1280]) {
  test(`every kind of request is answered in the inbox by keyboard at ${width} px`, async ({
    app,
    page,
    box,
    model,
  }) => {
    const questions = [{ question: "Which store?", options: [{ label: "Postgres" }, { label: "SQLite" }] }];
    const calls = {
      Command: bash("touch made"),
      Edit: { name: "Write", input: { file_path: "new.txt", content: "fresh line\n" } },
      Question: { name: "AskUserQuestion", input: { questions } },
      Plan: { name: "ExitPlanMode", input: { plan: "First, **measure**." } },
    };
    await page.setViewportSize({ width, height: 800 });
    await app.open();
    for (const [title, call] of Object.entries(calls)) {
      model.script({ calls: [call] });
      await page.keyboard.press("Alt+n");
      if (title === "Plan") await app.chooseMode("Plan");
      await app.send(title);
      await expect(page.locator(".ask")).toBeVisible();
    }
    await page.keyboard.press("Alt+b");
    for (const text of ["touch made", "fresh line", "Which store?", "First, measure."])
      await expect(column(app, "Waiting 4")).toContainText(text);
    await expectAccessible(app);

    const answer = async (title: string, ...keys: string[]) => {
      await expect(column(app, "Waiting").getByRole("link", { name: title })).toBeFocused();
      for (const key of ["ArrowRight", ...keys]) await page.keyboard.press(key);
    };
    await page.keyboard.press("ArrowDown");
    await answer("Edit", "Tab", "Tab", "Enter");
    await answer("Question", "ArrowDown", "Enter");
    await answer("Plan", "Enter");
    await answer("Command", "Enter");
    await expect(column(app, "Done 4")).toBeVisible();
    expect(["made", "new.txt"].filter((name) => existsSync(join(box.project, name)))).toEqual(["made"]);
    expect(JSON.stringify(model.requests.slice(4).map(({ messages }) => messages.at(-1)))).toContain("SQLite");
    await page.keyboard.press("Escape");
    await expect(app.composer).toBeFocused();
  });
}
