import { existsSync } from "node:fs";
import { join } from "node:path";
import { bash, expect, gate, lastSent, test } from "./fixtures.ts";

test("an approval never takes keys meant for the composer, and works by keyboard", async ({
  app,
  page,
  box,
  model,
}) => {
  const pause = gate();
  model.script({ text: "One moment.", hold: pause.opened, calls: [bash("touch made")] }, "Made.");
  await app.open();
  await app.send("Make it");
  await page.keyboard.type("yes");
  pause.open();
  await expect(app.button("Allow once")).toBeVisible();
  await page.keyboard.type(" and 1 more");
  await expect(app.composer).toHaveValue("yes and 1 more");
  expect(existsSync(join(box.project, "made"))).toBe(false);

  await page.keyboard.press("Alt+Enter");
  await expect(app.button("Allow once")).toBeFocused();
  await page.keyboard.press("Enter");
  await app.answered("Made.");
  await expect(app.composer).toBeFocused();
  await expect(app.composer).toHaveValue("yes and 1 more");
  expect(existsSync(join(box.project, "made"))).toBe(true);
});

test("hidden characters are shown, and a refusal carries its reason", async ({ app, page, model }) => {
  model.script({ calls: [bash("touch safe\u202etxt.sh\u001b[2K")] }, "Understood.");
  await app.open();
  await app.send("Go");
  await expect(page.getByRole("group", { name: "Command" })).toHaveText("touch safeU+202Etxt.shU+001B[2K");
  await page.getByRole("textbox", { name: "Reason" }).fill("That name is a trick");
  await page.keyboard.press("Enter");
  await app.answered("Understood.");
  await app.shows("Refused");
  expect(lastSent(model)).toContain("That name is a trick");
});

test("a huge diff can be read to its end, with few lines drawn", async ({ app, page, model }) => {
  const content = Array.from({ length: 20_000 }, (_, line) => `export const value${line} = ${line};\n`).join("");
  model.script({ calls: [{ name: "Write", input: { file_path: "big.ts", content } }] });
  await app.open();
  await app.send("Write it");
  const diff = page.getByRole("group", { name: /Changes to .*big\.ts/ });
  await expect(diff.getByText("export", { exact: true }).first()).toHaveAttribute("style", /--code-keyword/);
  await diff.press("End");
  await expect(diff.getByText("value19999")).toBeInViewport();
  expect(await diff.locator(".diff-line").count()).toBeLessThan(300);
});

test("questions take an option, several, or the user's own words", async ({ app, page, model }) => {
  const options = (...labels: string[]) => labels.map((label) => ({ label, description: `About ${label}` }));
  const questions = [
    { question: "Which database?", header: "Storage", options: options("Postgres", "SQLite") },
    { question: "Which checks?", header: "Checks", options: options("Lint", "Types", "Fuzz"), multiSelect: true },
    { question: "What name?", header: "Name", options: options("Alpha", "Beta") },
  ];
  model.script({ calls: [{ name: "AskUserQuestion", input: { questions } }] }, "Noted.");
  await app.open();
  await app.send("Ask me");
  await page.getByRole("radio", { name: "SQLite" }).check();
  for (const name of ["Lint", "Fuzz"]) await page.getByRole("checkbox", { name }).check();
  await expect(app.button("Answer")).toBeDisabled();
  await page.getByRole("group", { name: "What name?" }).getByRole("textbox").fill("Gamma");
  await app.button("Answer").click();
  await app.answered("Noted.");
  for (const answer of ["SQLite", "Lint, Fuzz", "Gamma"]) expect(lastSent(model)).toContain(answer);
});

test("a plan is sent back, then approved, which ends plan mode", async ({ app, page, model }) => {
  const propose = (plan: string) => ({ calls: [{ name: "ExitPlanMode", input: { plan } }] });
  model.script(propose("## Rewrite everything"), propose("## Change one line"), "Starting.");
  await app.open();
  await app.chooseMode("Plan");
  await app.send("Plan it");
  await expect(page.getByRole("heading", { name: "Rewrite everything" })).toBeVisible();
  await page.getByRole("textbox", { name: "Reason" }).fill("Smaller, please");
  await app.button("Keep planning").click();
  await expect(page.getByRole("heading", { name: "Change one line" })).toBeVisible();
  expect(lastSent(model)).toContain("Smaller, please");
  await app.button("Approve and accept edits").click();
  await app.answered("Starting.");
  await expect(app.button("Permission mode: Accept edits")).toBeVisible();
});

test("a held Enter approves nothing, and a half-written reason waits with its request", async ({
  app,
  page,
  model,
}) => {
  model.script({ calls: [bash("touch one"), bash("touch two")] });
  const reason = page.getByRole("textbox", { name: "Reason" });
  await app.open();
  await app.send("Go");
  await reason.fill("Not there");
  await app.button("New chat").click();
  await page.goBack();
  await expect(reason).toHaveValue("Not there");

  await page.keyboard.down("Alt");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Alt");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(app.button("Allow once")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Command" })).toHaveText("touch two");
  await expect(reason).toHaveValue("");
});

test("a half-written reply is still there after a reload", async ({ app, page, model }) => {
  const questions = [{ question: "Which checks?", options: [{ label: "Lint" }, { label: "Fuzz" }], multiSelect: true }];
  model.script(
    { calls: [bash("touch one")] },
    { calls: [{ name: "AskUserQuestion", input: { questions } }] },
    "Noted.",
  );
  const reason = page.getByRole("textbox", { name: "Reason" });
  const own = page.getByRole("group", { name: "Which checks?" }).getByRole("textbox");
  await app.open();
  await app.send("Go");
  await reason.fill("Not there");
  await page.reload();
  await expect(reason).toHaveValue("Not there");
  await reason.press("Enter");

  await page.getByRole("checkbox", { name: "Fuzz" }).check();
  await own.fill("Types");
  await page.reload();
  await expect(own).toHaveValue("Types");
  await app.button("Answer").click();
  await app.answered("Noted.");
  expect(lastSent(model)).toContain("Fuzz, Types");
});
