import { bash, expect, gate, halves, test } from "./fixtures.ts";

test("a reload in the middle of a reply loses and repeats nothing", async ({ app, page, model }) => {
  const pause = gate();
  model.script({ text: halves("The first half, ", pause.opened, "and the second.") });
  await app.open();
  await app.send("Go");
  await app.shows("The first half,");
  await page.reload();
  await app.shows("The first half,");
  await expect(app.button("Stop")).toBeVisible();
  pause.open();
  await app.answered("and the second.");
  await expect(app.conversation.getByText("half")).toHaveText("The first half, and the second.");
});

test("an open approval and a draft survive a reload, and the draft stays in its chat", async ({
  app,
  page,
  box,
  model,
}) => {
  model.script({ calls: [bash("touch made")] }, "Made it.");
  await app.open();
  await app.send("Make a file");
  await app.composer.fill("half a thought");
  const { client } = box.stdio();
  const key = page.url().split("/").at(-1) ?? "";
  await expect.poll(() => client.request("draft/get", { key })).toMatchObject({ text: "half a thought" });

  await page.reload();
  await expect(app.composer).toHaveValue("half a thought");
  await app.button("Allow once").click();
  await app.answered("Made it.");
  await app.button("New chat").click();
  await expect(app.composer).toHaveValue("");
  await page.goBack();
  await expect(app.composer).toHaveValue("half a thought");
});

test("the theme and the language are remembered by the agent", async ({ app, page, box }) => {
  await app.open();
  await app.button("Settings").click();
  for (const [name, choice] of Object.entries({ Theme: "Dark", "Interface language": "简体中文" })) {
    await page.getByRole("button", { name }).click();
    await page.getByRole("menuitemradio", { name: choice }).click();
  }
  const { client } = box.stdio();
  await expect.poll(() => client.request("preference/get", {})).toEqual({ theme: "dark", language: "zh-CN" });
  await page.reload();
  await expect(page.getByRole("textbox", { name: "消息" })).toBeEnabled();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(30, 31, 34)");
});

test("an address with an unknown session says so", async ({ app, page }) => {
  await app.open();
  await page.goto(`${app.server.url}#/local/no-such-session`);
  await expect(page.getByRole("alert")).toContainText("Not found");
  await expect(app.composer).toBeDisabled();
});
