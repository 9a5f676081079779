import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixTheSample, sampleProject } from "../src/sample.ts";
import { startScriptedModel } from "../src/scripted-model.ts";
import { expect, test } from "./fixtures.ts";

test("connect a model, pick a folder, fix a failing test, restart and go on", async ({ app, page, box, model }) => {
  box.write(sampleProject);
  model.otherwise(fixTheSample);
  await app.openFresh();
  await expect(app.composer).toBeDisabled();
  await expect(app.composer).toHaveAttribute("placeholder", "Connect a model and choose a folder to start");

  await app.button("Custom address").click();
  await page.getByLabel("Address").fill(model.url);
  await app.button("Find models").click();
  await page.getByRole("option", { name: "scripted-1" }).click();
  await app.button("Test connection").click();
  await expect(page.getByText("It works.")).toBeVisible();
  await app.button("Save").click();
  await expect(app.composer).toHaveAttribute("placeholder", "Choose a folder to start");

  await app.button("Choose a folder").click();
  await page.getByRole("option", { name: "Parent folder" }).click();
  await page.getByRole("option", { name: "project" }).click();
  await app.button("Open").click();
  await expect(app.composer).toBeFocused();

  await app.send("Fix the failing test");
  await expect(page.getByRole("region", { name: "Run this command?" })).toContainText("npm test");
  await expect(app.sessions.getByRole("img", { name: "Running" })).toBeVisible();
  await app.button("Always allow").click();
  await expect(page.getByRole("region", { name: "Edit this file?" })).toContainText("item.price * item.quantity");
  await app.button("Allow once").click();
  await app.answered("Both tests pass now.");
  expect(readFileSync(join(box.project, "src/cart.js"), "utf8")).toContain("item.price * item.quantity");

  await app.killAgent();
  await app.restartAgent();
  await page.goto(app.server.url);
  await app.sessions.getByRole("link", { name: "Fix the failing test" }).click();
  await app.shows("Both tests pass now.");
  model.script("You are welcome.");
  await app.send("Thank you");
  await app.answered("You are welcome.");
  expect(JSON.stringify(model.requests.at(-1)?.messages)).toContain("Both tests pass now.");
});

test("a wrong key says what to change, a model can be typed, and the provider removed", async ({ app, page }) => {
  const guarded = await startScriptedModel({ apiKey: "the-right-key" });
  await app.openFresh();
  await app.button("Custom address").click();
  await page.getByLabel("Address").fill(guarded.url);
  await page.getByLabel("Name").fill("Gateway");
  await page.getByLabel("API key").fill("a-wrong-key");
  await app.button("Find models").click();
  await expect(page.getByRole("alert")).toContainText("The key was not accepted");

  await page.getByLabel("API key").fill("the-right-key");
  await page.getByRole("radio", { name: "Anthropic Messages" }).check();
  await page.getByRole("combobox", { name: "Model" }).fill("unlisted");
  await app.button("Test connection").click();
  await expect(page.getByText("It works.")).toBeVisible();
  expect(guarded.requests.at(-1)).toMatchObject({ api: "anthropic", body: { model: "unlisted" } });
  await page.getByRole("combobox", { name: "Model" }).press("Enter");

  await app.button("Model: unlisted · Gateway").click();
  await app.button("Models and providers…").click();
  await app.button("Remove Gateway").click();
  await app.button("Remove").click();
  await expect(app.button("Edit Gateway")).toBeHidden();
  await app.button("Back to the chat").click();
  await expect(app.composer).toBeDisabled();
  await guarded.close();
});

test("a key in the environment is offered, and never shown", async ({ app, page, box, model }) => {
  Object.assign(box.env, { OPENAI_API_KEY: "key-from-the-shell", OPENAI_BASE_URL: model.url });
  await app.openFresh();
  await app.button("Use OpenAI").click();
  await expect(page.getByLabel("Address")).toHaveValue(model.url);
  await expect(page.getByLabel("API key")).toHaveAttribute("placeholder", "Leave empty to use OPENAI_API_KEY");
  await page.getByRole("combobox", { name: "Model" }).fill("scripted-1");
  await app.button("Test connection").click();
  await expect(page.getByText("It works.")).toBeVisible();
  expect(model.requests[0]?.headers.authorization).toBe("Bearer key-from-the-shell");
  expect(await page.content()).not.toContain("key-from-the-shell");
});

test("a folder that does not exist is refused, and a recent one is offered", async ({ app, page, box }) => {
  await app.open();
  await app.button("Change the folder: project").click();
  await expect(page.getByRole("option", { name: /project Recent/ })).toBeVisible();
  const path = page.getByRole("combobox", { name: "Folder path" });
  await path.fill(join(box.root, "nowhere"));
  await path.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nowhere");
  await path.fill(box.home);
  await path.press("Enter");
  await expect(app.button("Change the folder: home")).toBeVisible();
});
