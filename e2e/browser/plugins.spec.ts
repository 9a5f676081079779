import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, greeter, publish, shop, under } from "../src/plugins.ts";
import { expect, test, violations } from "./fixtures.ts";

test("a plugin is installed, raises one notice, and works after the reload", async ({ app, page, box, model }) => {
  const offers = Array.from({ length: 60 }, (_, n) => ({
    name: `tool-${n}`,
    description: `Does job ${n}`,
    source: "./gone",
  }));
  const { url } = publish(box, "shop", {
    ...shop("shop", [
      ...offers,
      { name: "review", version: "1.0.0", description: "Reviews a branch", source: "./review" },
    ]),
    ...under("review", greeter("review")),
  });
  const list = page.getByRole("list", { name: "Plugins" });
  const source = page.getByRole("textbox", { name: "Plugin to install" });
  await app.open();
  await app.send("Hello");
  await app.answered("OK");
  const address = page.url();
  await app.composer.fill("/plugins");
  await app.composer.press("Enter");
  await expect(page.getByText("No plugins yet")).toBeVisible();

  await source.fill("./nowhere");
  await source.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nowhere does not exist");
  await source.fill(folderWith(box, "half", { ...greeter("half"), ".lsp.json": { go: { args: [] } } }));
  await source.press("Enter");
  await expect(list).toContainText("lspServers.go");
  await expect(source).toHaveValue("");

  await page.getByRole("textbox", { name: "Marketplace to add" }).fill(url);
  await page.keyboard.press("Enter");
  await app.button("61 plugins").click();
  await page.getByRole("searchbox", { name: "Search shop" }).fill("branch");
  await app.button("Install review").click();
  await expect(page.getByRole("checkbox", { name: "review: On" })).toBeChecked();
  await app.button("Update review").click();
  await expect(page.getByText("review is up to date")).toBeVisible();
  expect(await violations(page)).toEqual([]);
  await page.getByRole("checkbox", { name: "half: On" }).uncheck();
  await app.button("Remove half").click();
  await expect(list).not.toContainText("half");

  await page.getByRole("button", { name: /^Back/ }).click();
  await expect(page.getByText("Plugins have changed")).toHaveCount(1);
  await app.button("Reload").click();
  await expect(page.getByText("Plugins reloaded: review")).toBeVisible();
  model.script("Again.");
  await app.send("Once more");
  await app.answered("Again.");
  await expect(page.getByText("Plugins reloaded")).toBeHidden();
  expect(JSON.stringify(model.requests)).toContain("<<review 1.0.0>>");
  expect(page.url()).toBe(address);
});

test("the Project tab switches a plugin for the team or for oneself", async ({ app, page, box }) => {
  const switches = (name: string) =>
    JSON.parse(readFileSync(join(box.project, ".wave", name), "utf8")).enabledPlugins ?? {};
  const choose = async (choice: string, shown = choice) => {
    await page.getByRole("button", { name: "hello: " }).click();
    await page.getByRole("menuitemradio", { name: choice }).click();
    await expect(app.button(`hello: ${shown}`)).toBeVisible();
  };
  await app.open();
  await app.composer.fill("/plugins");
  await app.composer.press("Enter");
  await page.getByRole("textbox", { name: "Plugin to install" }).fill(folderWith(box, "hello", greeter("hello")));
  await app.button("Install").click();
  await expect(page.getByRole("checkbox", { name: "hello: On" })).toBeChecked();
  await page.getByRole("tab", { name: "Project" }).click();

  await choose("Off for everyone");
  await choose("On for me");
  expect([switches("settings.json"), switches("settings.local.json")]).toEqual([
    { "hello@direct": false },
    { "hello@direct": true },
  ]);
  expect(await violations(page)).toEqual([]);
  await choose("Default (off)", "Off for everyone");
  await choose("Default (on)");
  expect([switches("settings.json"), switches("settings.local.json")]).toEqual([{}, {}]);
});
