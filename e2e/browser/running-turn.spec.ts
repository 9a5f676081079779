import { bash, expect, gate, lastSent, never, test } from "./fixtures.ts";

test("messages typed during a turn queue, steer it, or are taken back", async ({ app, page, model }) => {
  const pause = gate();
  model.script({ text: "Looking.", hold: pause.opened, calls: [bash("pwd")] }, "Steered.", "And the queued one.");
  await app.open();
  await app.send("Begin");
  await app.shows("Looking.");
  const queued = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  for (const text of ["afterwards", "turn left", "never mind"]) await app.send(text);
  await expect(queued).toHaveCount(3);

  await queued.filter({ hasText: "never mind" }).getByRole("button", { name: "Take back" }).click();
  await expect(app.composer).toHaveValue("never mind");
  await queued.filter({ hasText: "turn left" }).getByRole("button", { name: "Steer" }).click();
  await expect(queued.filter({ hasText: "turn left" })).toContainText("Joins at the next step");
  pause.open();
  await app.answered("And the queued one.");
  expect(model.requests[1]?.messages.at(-1)?.text).toContain("turn left");
  expect(lastSent(model)).toContain("afterwards");
  expect(JSON.stringify(model.requests)).not.toContain("never mind");
});

test("Escape stops the turn, and Continue takes it up again", async ({ app, model }) => {
  model.script({ text: "On and on", hold: never }, "Finished.");
  await app.open();
  await app.send("Talk");
  await app.shows("On and on");
  await app.composer.press("Escape");
  await app.answered("Stopped");
  await app.button("Continue").click();
  await app.answered("Finished.");
  await expect(app.button("Continue")).toBeHidden();
});

test("a retry counts down and can be cancelled", async ({ app, page, model }) => {
  model.otherwise({ status: 429, headers: { "retry-after": "50" }, body: { error: { message: "Slow down" } } });
  await app.open();
  await app.send("Hello");
  await expect(page.getByRole("timer")).toContainText(/Retrying in \d+ s/);
  await app.button("Cancel").click();
  await app.answered("Stopped");
});

test("a failure names its cause and leads to the connect screen", async ({ app, page, model }) => {
  model.script({ status: 401, body: { error: { message: "That key has expired." } } });
  await app.open();
  await app.send("Hello");
  await app.answered("The key was not accepted");
  await app.shows("That key has expired.");
  await app.button("Check the connection").click();
  await expect(page.getByRole("heading", { name: "Models and providers" })).toBeVisible();
});

test("to-dos and background jobs show until they end", async ({ app, page, model }) => {
  const todos = [
    { content: "Start the server", status: "completed" },
    { content: "Watch it", status: "in_progress" },
  ];
  const serve = bash("sleep 600", { run_in_background: true });
  model.script({ calls: [{ name: "TodoWrite", input: { todos } }, serve] }, "It runs.");
  await app.open();
  await app.chooseMode("Bypass permissions");
  await app.send("Serve");
  await app.answered("It runs.");
  await app.button("To-dos 1/2 Watch it").click();
  await expect(page.getByRole("group", { name: "To-dos" })).toContainText("Start the server");
  await app.button("End job sleep 600").click();
  await expect(page.getByRole("list", { name: "Background jobs" })).toBeHidden();
});

test("reasoning is folded, and an estimated count says so", async ({ app, page, model }) => {
  model.script({ reasoning: "Private musings.", text: "The answer.", usage: null });
  await app.open();
  await app.send("Think");
  await app.answered("The answer.");
  await expect(app.conversation).not.toContainText("Private musings.");
  await app.button("Thought").click();
  await app.shows("Private musings.");
  await page.getByRole("button", { name: "Context used: ≈" }).click();
  await expect(page.getByRole("dialog", { name: "Context and tokens" })).toContainText("marks an estimate");
});
