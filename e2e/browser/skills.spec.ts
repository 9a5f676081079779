import { expect, gate, lastSent, test, violations } from "./fixtures.ts";

const FILES = {
  "src/cart.js": "export const total = 1;\n",
  ".wave/commands/fix-issue.md": "---\ndescription: Fix an issue\nargument-hint: <number>\n---\nFix issue $1.",
  ".wave/commands/broken.md": "---\ndescription: Never closed\n",
  ".claude/skills/release/SKILL.md": "---\ndescription: Tags a release\nallowed-tools: Bash(git tag *)\n---\nTag it.",
  ".wave/agents/reviewer.md": "---\ndescription: Reviews\\na change\ntools: Read, Grep\n---\nReview.",
};

test("a command is completed, shows its arguments, runs, and is in the help", async ({ app, box, model, page }) => {
  box.write(FILES);
  await app.open();
  await app.composer.pressSequentially("/fi");
  await expect(page.getByRole("option")).toHaveText(["/fix-issue Fix an issue"]);
  await app.composer.press("Tab");
  await expect(page.getByText("<number>")).toBeVisible();
  await app.composer.pressSequentially("42");
  await app.composer.press("Enter");
  await app.answered("OK");
  expect(lastSent(model)).toContain("Fix issue 42.");
  await page.getByRole("button", { name: "Skill fix-issue 42" }).click();
  await app.shows("Fix issue 42.");

  await app.send("/help");
  await expect(page.getByRole("dialog", { name: "Help" })).toContainText("/fix-issue <number>");
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press("Escape");
  await expect(app.composer).toBeFocused();
});

test("the tabs list what loads, what does not, and what waits for trust", async ({ app, box, page }) => {
  box.write(FILES);
  await app.open();
  await app.composer.fill("/skills");
  await app.composer.press("Enter");
  const entry = (name) => page.getByRole("listitem").filter({ hasText: name });
  await expect(entry("broken")).toContainText("no closing ---");
  await expect(page.getByText("No rules")).toBeVisible();
  await expect(entry("/fix-issue")).not.toContainText("Always applies");
  expect(await violations(page)).toEqual([]);
  await entry("/release").getByRole("button", { name: "Review…" }).click();
  await expect(page.getByText("release: Bash(git tag *)")).toBeVisible();
  await app.button("Trust folder").click();
  await expect(app.button("Revoke trust")).toBeVisible();
  await page.getByRole("tab", { name: "Skills" }).click();
  await expect(entry("/release")).toContainText("Allows: Bash(git tag *)");
  await expect(entry("/release")).not.toContainText("Waits for your trust");

  await app.button("Back to the chat").click();
  await app.composer.fill("/agents");
  await app.composer.press("Enter");
  await expect(entry("reviewer")).toContainText(/Reviews a change.*Tools: Read, Grep/);
});

test("a subagent's steps show live under its row, and after a reload", async ({ app, box, model, page }) => {
  box.write(FILES);
  const finish = gate();
  model.script(
    { calls: [{ name: "Agent", input: { description: "Fix the total", prompt: "Make it two." } }] },
    { text: "Looking first.", calls: [{ name: "Read", input: { file_path: "src/cart.js" } }] },
    { calls: [{ name: "Edit", input: { file_path: "src/cart.js", old_string: "1", new_string: "2" } }] },
    { text: "It is two now.", hold: finish.opened },
    "All done.",
  );
  await app.open();
  await app.send("Go");
  await expect(page.getByText("Asked by the subagent general-purpose")).toBeVisible();
  const steps = app.conversation.locator(".steps");
  await expect(steps).toContainText(/Looking first.*Read.*Edit.*Waiting for you/);
  await page.reload();
  await expect(steps).toContainText(/Looking first.*Read.*Edit.*Waiting for you/);
  await app.button("Allow once").click();
  await expect(steps).toContainText("It is two now.");
  finish.open();
  await app.answered("All done.");
  await expect(steps).toBeHidden();

  await page.reload();
  await page.getByRole("button", { name: "Subagent Fix the total 2 calls" }).click();
  await expect(steps).toContainText(/Make it two.*Looking first.*Read.*total = 2.*It is two now/s);
  await expect(steps.getByText("It is two now.")).toHaveCount(1);
  expect(await violations(page)).toEqual([]);
});
