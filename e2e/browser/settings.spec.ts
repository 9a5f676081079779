import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { Organisation } from "../src/organisation.ts";
import { bash, expect, test, violations } from "./fixtures.ts";

const saved = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const toast = (page: Page, text: string) => expect(page.getByRole("status").filter({ hasText: text })).toBeVisible();
const tab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

async function choose(page: Page, label: string, choice: string) {
  await page.getByRole("button", { name: `${label}:` }).click();
  await page.getByRole("menuitemradio", { name: choice }).click();
}

async function check(page: Page, view: string) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await violations(page), `${view}, ${colorScheme}`).toEqual([]);
  }
}

const hook = { PostToolUse: [{ hooks: [{ type: "command", command: "./format.sh" }] }] };

test("/config shows the defaults, saves only what changed, and the next turn has it", async ({
  app,
  page,
  box,
  model,
}) => {
  box.env.WAVE_DISABLE_AUTO_MEMORY = undefined;
  await app.open();
  await app.send("One");
  await app.answered("OK");
  // Auto memory's.
  await model.request(1);
  await app.composer.fill("/config");
  await app.composer.press("Enter");
  await expect(page.getByRole("tab", { name: "Global", selected: true })).toBeVisible();
  await expect(app.button("Reply language: Not set (default: English)")).toBeVisible();
  await expect(field(page, "Context length")).toHaveAttribute("placeholder", "Follows the model (default 200K)");
  await app.button("Save").click();
  await toast(page, "Nothing has changed");
  await field(page, "Context length").fill("64");
  await tab(page, "Personalisation");
  expect(existsSync(box.userSettings)).toBe(false);

  await expect(field(page, "Turns between updates")).toHaveAttribute("placeholder", "Default: 1 turn");
  await page.getByRole("checkbox", { name: "Auto memory" }).uncheck();
  await app.button("Save").click();
  await expect(app.button("Reset Auto memory")).toBeVisible();
  await tab(page, "Global");
  await expect(field(page, "Context length")).toHaveValue("");
  await choose(page, "Reply language", "中文");
  await field(page, "Context length").fill("128");
  await field(page, "Server address").fill("wave.example.com");
  await app.button("Save").click();
  await expect(app.button("Reset Context length")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("must start with http://");
  await expect(field(page, "Server address")).toHaveValue("wave.example.com");
  const chosen = { autoMemoryEnabled: false, language: "zh-CN" };
  expect(saved(box.userSettings)).toEqual({ ...chosen, env: { WAVE_MAX_INPUT_TOKENS: "128000" } });

  await field(page, "Server address").fill("");
  await field(page, "Context length").fill("");
  await app.button("Save").click();
  await expect(field(page, "Context length")).toHaveValue("128");
  await app.button("Reset Context length").click();
  await expect(field(page, "Context length")).toHaveValue("");
  expect(saved(box.userSettings)).toEqual({ ...chosen, env: {} });

  await app.button("Back to the chat").click();
  model.script("第二个回答");
  await app.send("Two");
  await app.answered("第二个回答");
  expect(model.requests[2]?.messages[0]?.text).toContain("Reply in Simplified Chinese");
});

test("the page follows the file, and a failed save keeps the input", async ({ app, page, box }) => {
  await app.open();
  await app.button("Settings").click();
  await field(page, "Context length").fill("300");
  box.writeSettings({ language: "Spanish" });
  await expect(app.button("Reply language: Spanish")).toBeVisible();
  box.write({ ".wave/settings.json": '{\n\n"language" "Greek"}' }, box.home);
  await expect(page.getByRole("alert")).toContainText("settings.json, line 3");
  await expect(app.button("Reply language: Spanish")).toBeVisible();
  await app.button("Save").click();
  await toast(page, "line 3");
  await expect(field(page, "Context length")).toHaveValue("300");
  await app.button("Back to the chat").click();
  await expect(page.getByRole("alert")).toContainText("settings.json, line 3");
  box.writeSettings({});
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a value of the system or the project says so, and a change beats it", async ({ app, page, box }) => {
  box.env.WAVE_MAX_INPUT_TOKENS = "64000";
  box.write({ ".wave/settings.json": '{"language":"Latin"}' });
  await app.open();
  await app.button("Settings").click();
  await expect(field(page, "Context length")).toHaveValue("64");
  await expect(field(page, "Context length")).toHaveAccessibleDescription(/system variable/);
  await expect(app.button("Reply language: Latin")).toHaveAccessibleDescription(/The project sets this/);
  await field(page, "Context length").fill("32");
  await choose(page, "Reply language", "English");
  await app.button("Save").click();
  await toast(page, "Saved");
  expect(saved(box.userSettings)).toEqual({ env: { WAVE_MAX_INPUT_TOKENS: "32000" } });
  expect(saved(join(box.project, ".wave/settings.local.json"))).toEqual({ language: "en" });
});

test("rules, the mode and the default model reach a session that picked none", async ({ app, page, box, model }) => {
  await app.open();
  await app.send("One");
  await app.answered("OK");
  await app.button("Settings").click();
  await tab(page, "Permissions");
  await choose(page, "Default mode", "Plan");
  await app.button("Save").click();
  const denied = page.getByRole("region", { name: "Denied" });
  await denied.getByRole("textbox").fill("Bash(");
  await page.keyboard.press("Enter");
  await toast(page, "Tool(pattern)");
  await denied.getByRole("textbox").fill("Read(.env)");
  await page.keyboard.press("Enter");
  await app.button("Remove Read(.env)").click();
  await expect(denied.getByRole("listitem")).toHaveCount(0);
  expect(saved(box.userSettings)).toEqual({ permissions: { permissionMode: "plan", deny: [] } });

  await tab(page, "Models and providers");
  await page.getByRole("button", { name: /^Use 127/ }).click();
  await app.button("Find models").click();
  await expect(page.getByRole("option")).toHaveCount(2);
  await page.getByRole("option", { name: "scripted-1" }).click();
  await app.button("Save").click();
  await expect(app.button("Reset Default model")).toBeVisible();
  await choose(page, "Default model", "scripted-2");
  await app.button("Save").click();
  await expect(app.button("Save")).toBeHidden();
  await app.button("Back to the chat").click();
  await expect(page.getByRole("button", { name: /Permission mode: Plan/ })).toBeVisible();
  await app.send("Two");
  expect((await model.request(1)).body.model).toBe("scripted-2");
});

test("a folder's settings wait for trust, and again after a change", async ({ app, page, box, model }) => {
  const write = (allow: string[]) =>
    box.write({ ".wave/settings.json": JSON.stringify({ hooks: hook, permissions: { allow } }) });
  write(["Bash(touch *)"]);
  await app.open();
  await app.button("Review…").click();
  await expect(page.getByRole("dialog")).toContainText(/PostToolUse: \.\/format\.sh.*Bash\(touch \*\)/);
  await app.button("Leave them out").click();
  await expect(page.getByText("Left out: 2 settings of this folder.")).toBeVisible();
  await app.button("Review…").click();
  await app.button("Trust folder").click();
  await expect(app.button("Review…")).toBeHidden();
  model.script({ calls: [bash("touch made")] }, "Made.");
  await app.send("Go");
  await app.answered("Made.");

  write(["Bash(touch *)", "Bash(curl *)"]);
  await app.button("Review…").click();
  await expect(page.getByRole("definition")).toHaveText(["Bash(curl *)"]);
  write(["Bash(touch *)", "Bash(curl *)", "Edit"]);
  await app.button("Apply changes").click();
  await expect(page.getByRole("definition")).toHaveText(["Bash(curl *)", "Edit"]);
  await app.button("Apply changes").click();
  await expect(app.button("Review…")).toBeHidden();
  await app.button("Settings").click();
  await tab(page, "Project");
  await app.button("Revoke trust").click();
  await expect(page.getByText("Left out: 4 settings of this folder.")).toBeVisible();
});

test("/login brings the organisation's settings, locked, until logging out", async ({ app, page, box, model }) => {
  const server = await Organisation.start(model);
  server.policy = { language: "Latin", permissions: { deny: ["Bash"] } };
  box.writeSettings({ language: "Greek", env: { WAVE_SERVER_URL: server.url } });
  try {
    await app.open();
    await app.composer.fill("/login");
    await app.composer.press("Enter");
    await app.button("Open the login page").click();
    await expect(page.getByText("ada@example.com")).toBeVisible();
    await expect(app.button("Reply language: Latin")).toBeDisabled();
    await expect(app.button("Reply language: Latin")).toHaveAccessibleDescription(/Managed by your organisation/);
    await app.button("Log out").click();
    await expect(app.button("Reply language: Greek")).toBeEnabled();

    await app.button("Log in").click();
    await field(page, "Code").fill("wrong");
    await app.button("Use code").click();
    await expect(page.getByRole("alert")).toContainText("did not accept");
    await check(page, "login");
    await field(page, "Code").fill(server.code);
    await app.button("Use code").click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await check(page, "managed");
    await tab(page, "Permissions");
    await expect(page.getByRole("listitem")).toHaveText(["BashManaged"]);
    await expect(app.button("Remove Bash")).toBeHidden();
  } finally {
    server.close();
  }
});

for (const width of [380, 1280]) {
  test(`every section passes axe and is reached by keyboard at ${width} px`, async ({ app, page, box }) => {
    await page.setViewportSize({ width, height: 800 });
    box.writeSettings({ language: 3, fastModel: "small", permissions: { allow: ["Edit"] }, env: { PORT: 80 } });
    box.write({ ".wave/settings.json": JSON.stringify({ hooks: hook, env: { WAVE_BASE_URL: "http://127.0.0.1:1" } }) });
    await app.open();
    await expect(app.button("Review…")).toBeVisible();
    await check(page, "notices");
    await app.button("Review…").click();
    await expect(page.getByRole("term")).toHaveText(["Run commands", "Send your conversations to this server"]);
    await check(page, "trust");
    await page.keyboard.press("Escape");
    await app.button("Settings").click();
    await expect(app.button("Back to the chat")).toBeFocused();
    await page.keyboard.press("Tab");
    await expect(page.getByRole("tab", { name: "Global" })).toBeFocused();
    for (const name of ["Global", "Models and providers", "Permissions", "Personalisation", "Project"]) {
      await expect(page.getByRole("heading", { name, level: 2 })).toBeVisible();
      await check(page, name);
      await page.keyboard.press(width < 760 ? "ArrowRight" : "ArrowDown");
    }
    await page.keyboard.press("Escape");
    await expect(page.getByRole("tablist")).toBeHidden();
  });
}
