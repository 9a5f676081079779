import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { storeSession } from "../src/bench/transcripts.ts";
import { test as base, bash, expect, lastSent, violations } from "./fixtures.ts";
import { IdeHost, themes } from "./ide-host.ts";

const test = base.extend<{ ide: IdeHost }>({
  async ide({ page, box, model }, use) {
    box.connect(model);
    box.write({ "src/cart.ts": "first\nsecond\nthird\nfourth\n", "notes.md": "NOTES\n" });
    const ide = new IdeHost(page, box);
    await ide.startAgent();
    await use(ide);
  },
});
test.use({ viewport: { width: 380, height: 800 } });

const read = { name: "Read", input: { file_path: "src/cart.ts", offset: 2 } };
const edit = { name: "Edit", input: { file_path: "src/cart.ts", old_string: "third", new_string: "3rd" } };
const ANSWER = "See `src/cart.ts:4`, `localhost:3000` and [the docs](https://example.com/a).\n\n```sh\nnpm test\n```";

test("a chat starts in the project, and goes on after the agent restarts", async ({ app, page, ide, model }) => {
  model.script("你好 from the first process", "From the second");
  await ide.show();
  await app.send("Hello");
  await app.answered("你好 from the first process");
  await ide.killAgent();
  await expect(page.getByText("Reconnecting to Wavedeck…")).toBeVisible();
  await ide.startAgent();
  await expect(page.getByText("Reconnecting to Wavedeck…")).toBeHidden();
  await app.send("Again");
  await app.answered("From the second");

  await page.getByRole("heading", { level: 1 }).getByRole("button", { name: "Hello" }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("Greetings");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Greetings" })).toBeVisible();
});

test("files, diffs, commands and links go to the IDE, in each of its looks", async ({ app, page, ide, model, box }) => {
  const path = join(box.project, "src/cart.ts");
  const asks = async (control: Locator, method: string, params: object) => {
    await control.click();
    await expect.poll(() => ide.asked.splice(0)).toEqual([[method, params]]);
  };
  const sides = { path, before: "first\nsecond\nthird\nfourth\n", after: "first\nsecond\n3rd\nfourth\n" };
  model.script({ calls: [read, edit, bash("echo hi")] }, ANSWER);
  await ide.show();
  await app.send("Fix it");
  const approval = page.locator(".ask");
  await asks(approval.getByRole("button", { name: "Show in the diff viewer" }), "ide/showDiff", sides);
  await app.button("Allow once").click();
  await app.answered("npm test");

  const log = app.conversation;
  await asks(log.getByText("src/cart.ts", { exact: true }).first(), "ide/openFile", { path, line: 2 });
  await asks(app.button("Open cart.ts in the editor").last(), "ide/openFile", { path, line: 3 });
  await asks(log.locator(".diff").getByText("4", { exact: true }), "ide/openFile", { path, line: 4 });
  await asks(app.button("Show in the diff viewer"), "ide/showDiff", sides);
  await asks(log.getByRole("link", { name: "src/cart.ts:4" }), "ide/openFile", { path, line: 4 });
  await asks(log.getByRole("link", { name: "the docs" }), "ide/openLink", { url: "https://example.com/a" });
  await expect(log.getByRole("link")).toHaveCount(2);
  await asks(app.button("Run in Terminal"), "ide/terminal", { cwd: box.project, command: "npm test" });
  await log.getByRole("button", { name: "echo hi" }).click();
  await asks(app.button("Run in Terminal").first(), "ide/terminal", { cwd: box.project, command: "echo hi" });
  expect(page.context().pages()).toHaveLength(1);

  ide.refusal = "The Terminal plugin is off.";
  await app.button("Run in Terminal").first().click();
  await expect(page.getByRole("alert")).toContainText("The Terminal plugin is off.");

  await page.keyboard.press("ControlOrMeta+f");
  await page.getByLabel("Find in conversation").press("Alt+c");
  await page.setViewportSize({ width: 1280, height: 800 });
  for (const [at, [name, look]] of Object.entries(themes).entries()) {
    ide.setTheme({ ...look, fontSize: 13 + at });
    await expect(page.locator("body")).toHaveCSS("font-size", `${13 + at}px`);
    await expect(page.locator("html")).toHaveCSS("color-scheme", look.dark ? "dark" : "light");
    expect.soft(await violations(page), name).toEqual([]);
  }
});

test("a browser offers none of that", async ({ app, box, model }) => {
  box.write({ "src/cart.ts": "first\nsecond\n" });
  model.script({ calls: [read] }, ANSWER);
  await app.open();
  await app.send("Look");
  await app.answered("npm test");
  await expect(app.conversation.getByRole("link")).toHaveText(["the docs"]);
  await expect(app.page.getByRole("button", { name: /Terminal|editor/ })).toHaveCount(0);
});

test("what the IDE sent before the page was there is not lost", async ({ app, ide, box, model }) => {
  await ide.tell("ide/showSession", { sessionId: storeSession(box, "Earlier", 4) });
  await ide.tell("ide/addToChat", { path: join(box.project, "src/cart.ts"), lines: { first: 2, last: 3 } });
  model.script("Seen");
  await ide.show();
  await app.shows("Earlier ends");
  await expect(app.button("Remove cart.ts#L2-3")).toBeVisible();
  await expect(app.composer).toBeFocused();
  await app.send("Why?");
  await app.answered("Seen");
  expect(lastSent(model)).toMatch(/second[\s\S]*third/);
  expect(lastSent(model)).not.toContain("fourth");
});

test("the active file goes with a message once, and only while its chip shows", async ({ app, ide, box, model }) => {
  const activate = (name: string) => ide.tell("ide/activeFile", { path: join(box.project, name) });
  const turn = async (text: string) => {
    model.script(`After ${text}`);
    await app.send(text);
    await app.answered(`After ${text}`);
    return lastSent(model);
  };
  await activate("notes.md");
  await ide.show();
  await expect(app.button("Remove notes.md")).toBeVisible();
  await app.composer.fill("!ls");
  await expect(app.button("Remove notes.md")).toBeHidden();
  expect(await turn("one")).toContain("NOTES");
  await expect(app.button("Remove notes.md")).toBeHidden();
  expect(await turn("two")).not.toContain("NOTES");

  await activate("src/cart.ts");
  await app.button("Remove cart.ts").click();
  expect(await turn("three")).not.toContain("fourth");
  await activate("notes.md");
  await activate("src/cart.ts");
  await expect(app.button("Remove cart.ts")).toBeVisible();
  expect(await turn("four")).toContain("fourth");
});

test("the language is the IDE's, and a draft outlasts the page", async ({ page, ide }) => {
  await ide.show({ locale: "zh-CN" });
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await page.locator("textarea").fill("还没写完");
  await expect.poll(() => ide.draft()).toBe("还没写完");
  await ide.reload();
  await expect(page.locator("textarea")).toHaveValue("还没写完");
});

test("a view that is built anew has its session, until the IDE exits", async ({ app, page, ide, box }) => {
  await ide.show();
  await app.send("Hello");
  await app.answered("OK");
  const tab = await page.context().newPage();
  const rebuilt = new IdeHost(tab, box);
  await rebuilt.startAgent();
  await rebuilt.show();
  await expect(tab.locator(".chat-header h1")).toHaveText("Hello");
  await page.context().clearCookies();
  await rebuilt.reload();
  await expect(tab.locator(".chat-header h1")).toHaveText("New chat");
});

test("each project has its own new chat", async ({ app, page, ide, box }) => {
  await ide.show();
  await app.composer.fill("About this project");
  await expect.poll(() => ide.draft()).toBe("About this project");
  const tab = await page.context().newPage();
  const other = new IdeHost(tab, box);
  await other.startAgent();
  await other.show({ project: box.home });
  await tab.locator("textarea").fill("About another");
  await expect.poll(() => other.draft()).toBe("About another");
  expect(await ide.draft()).toBe("About this project");
});
