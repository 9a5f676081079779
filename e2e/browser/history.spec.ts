import { appendFileSync, chmodSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { claude, claudeLog, claudePath, codex, codexLog, codexPath, jsonl } from "../../agent/test/history/records.ts";
import { test as base, expect } from "./fixtures.ts";

const ERROR = 'ECONNRESET in "checkout"';
const long = Array.from({ length: 4400 }, (_, index) =>
  index === 7 ? `It says ${ERROR} again.` : `Message ${index}.`,
);

const test = base.extend({
  async view({ app, box, page }, use) {
    const edit = { file_path: join(box.project, "cart.ts"), old_string: "price", new_string: "price * quantity" };
    const fix = [
      "Fix the total",
      claude.call("t", "Edit", edit),
      claude.result("t", "ok"),
      "It counts the quantity now.",
    ];
    const files = {
      [claudePath("long")]: claudeLog(box.project, ...long),
      [claudePath("fix")]: claudeLog(box.project, ...fix),
      [claudePath("bad")]: "not JSON",
      [codexPath("notes")]: codexLog(
        { id: "notes", cwd: "/gone/notes" },
        codex.user("Tidy the notes"),
        codex.assistant("Tidy."),
      ),
    };
    box.write(files, box.home);
    box.write({ "bin/claude": '#!/bin/sh\necho "resumed $2"; read -r line; echo "got $line"\n' }, box.root);
    chmodSync(join(box.root, "bin/claude"), 0o755);
    Object.assign(box.env, { PATH: [join(box.root, "bin"), box.env.PATH].join(delimiter), SHELL: "/bin/sh" });
    await app.open();
    await app.button("History").click();
    const list = page.getByRole("listbox", { name: "Conversations" });
    await expect(list.getByRole("option")).toHaveCount(3);
    await use({
      list,
      rows: list.getByRole("option"),
      search: page.getByRole("searchbox"),
      projects: page.getByRole("listbox", { name: "Projects" }),
      detail: page.getByRole("region", { name: "Details" }),
      terminals: page.getByRole("region", { name: "Terminals" }),
      choose: (title) => list.getByRole("option", { name: title }).click(),
    });
  },
});

test("a remembered error leads to its message, however far back, and the prompts can be stepped through", async ({
  view,
  app,
  page,
}) => {
  await view.search.fill(ERROR.toLowerCase());
  await expect(view.rows).toHaveText([/Message 0\..*It says ECONNRESET/]);
  const marked = app.conversation.locator("[aria-current]");
  await expect(marked).toContainText(ERROR);
  await expect(marked).toBeInViewport();
  await expect(view.detail).toContainText("4400 messages");
  await view.search.press("Enter");
  await page.keyboard.press("[");
  await expect(marked).toHaveText("Message 6.");
  await page.keyboard.press("]");
  await expect(marked).toHaveText("Message 8.");
  await view.search.fill("said nowhere");
  await expect(page.getByText("Nothing matches")).toBeVisible();
});

test("the keyboard moves through projects and conversations, which can be filtered", async ({ view, app, page }) => {
  await view.search.press("ArrowDown");
  await page.keyboard.press("j");
  await app.shows("price * quantity");
  await page.keyboard.press("h");
  await expect(view.projects).toBeFocused();
  await page.keyboard.press("End");
  await expect(view.rows).toHaveText([/Tidy the notes/]);
  await page.keyboard.press("/");
  await page.keyboard.type("claude total");
  await expect(view.rows).toHaveText([/Fix the total/]);
  await page.keyboard.press("Escape");
  await app.button("Filter and layout").click();
  await page.getByRole("menuitemradio", { name: "One list" }).click();
  await expect(view.projects).toBeHidden();
  await app.button("Filter and layout").click();
  await page.getByRole("menuitemradio", { name: "Codex" }).click();
  await expect(view.rows).toHaveText([/Tidy the notes/]);
  await view.list.press("q");
  await expect(app.composer).toBeFocused();
});

test("one list stays one list after a reload", async ({ view, app, page, box }) => {
  await app.button("Filter and layout").click();
  await page.getByRole("menuitemradio", { name: "One list" }).click();
  await expect.poll(async () => (await box.stdio().client.request("preference/get", {})).historyLayout).toBe("flat");
  await page.reload();
  await app.button("History").click();
  await expect(view.rows).toHaveCount(3);
  await expect(view.projects).toBeHidden();
});

test("one Chinese character is searched for", async ({ view, box }) => {
  box.write({ [claudePath("tax")]: claudeLog(box.project, "What is missing?", "还差税。") }, box.home);
  await view.search.fill("税");
  await expect(view.rows).toHaveText([/What is missing/]);
});

test("it goes on following the disk after its reader has crashed", async ({ view, app, box }) => {
  test.skip(process.platform !== "linux");
  const { pid } = app.server.process;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").trim().split(" ");
  const reader = children.find((child) => readFileSync(`/proc/${child}/cmdline`, "utf8").includes("history-worker"));
  await app.shows("Message 4399.");
  process.kill(Number(reader), "SIGKILL");
  rmSync(join(box.home, codexPath("notes")));
  await expect(view.rows).toHaveCount(2);
});

test("it follows the disk, and says what it skipped", async ({ view, app, box, page }) => {
  await view.choose("Fix the total");
  await app.shows("quantity now");
  appendFileSync(
    join(box.home, claudePath("fix")),
    jsonl(claude.user("And the tax", { uuid: "z", timestamp: new Date() })),
  );
  await app.shows("And the tax");
  rmSync(join(box.home, codexPath("notes")));
  await expect(view.rows).toHaveText([/Fix the total/, /Message 0/]);
  await app.button("Sources: 1 file could not be read").click();
  await expect(page.getByRole("dialog")).toContainText(/2 listed · 1 skipped.*Unknown format.*bad\.jsonl/);
});

test("the command can be copied, and a summary is asked for only after naming who gets it", async ({
  view,
  app,
  page,
  model,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await view.choose("Fix the total");
  await app.button("More actions").click();
  await page.getByRole("menuitem", { name: "Copy resume command" }).click();
  await expect.poll(() => page.evaluate("navigator.clipboard.readText()")).toBe("claude --resume fix");
  await expect(page.getByRole("region", { name: "Notifications" })).toContainText("Copied");
  model.script("The total was fixed.");
  await view.list.press("s");
  await expect(page.getByRole("dialog")).toContainText(new URL(model.url).host);
  expect(model.requests).toEqual([]);
  await expect(page.getByRole("dialog").getByRole("button", { name: "Summarize" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(view.detail).toContainText("Summary The total was fixed.");
});

test("a conversation whose folder is gone cannot be resumed, but goes on here in another", async ({
  view,
  app,
  page,
  model,
  box,
}) => {
  await view.choose("Tidy the notes");
  await app.button("Resume in Codex").click();
  await expect(page.getByRole("alert")).toContainText("/gone/notes does not exist");
  await app.button("Continue here").click();
  await expect(app.button("Continue")).toBeDisabled();
  await app.button("Choose a folder…").click();
  await page.getByRole("dialog").getByRole("combobox").fill(box.project);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText(new URL(model.url).host);
  await app.button("Continue").click();
  await app.send("Once more");
  await app.answered("OK");
  expect(model.requests[0].messages.map(({ text }) => text).join()).toMatch(/Tidy the notes.*Tidy\..*Once more/s);
  await expect(app.sessions).toContainText("Tidy the notes");
});

test("Enter resumes in a terminal tab, which outlives a visit to the chat", async ({ view, app, page }) => {
  test.skip(process.platform === "win32");
  await view.choose("Fix the total");
  await app.shows("quantity now");
  await view.list.press("Enter");
  await expect(view.terminals).toContainText("resumed fix");
  await app.button("New terminal").click();
  await expect(app.button("Close project")).toBeVisible();
  await expect(view.terminals.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("echo $((6 * 7))q\n");
  await expect(view.terminals).toContainText("42q");
  await app.button("Back to the chat").click();
  await app.button("History").click();
  await app.button("Close project").click();
  await expect(view.terminals.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("more\n");
  await expect(view.terminals).toContainText(/got more.*ended with code 0/s);
});

for (const width of [380, 1280]) {
  test(`every part passes axe at ${width} px`, async ({ view, app, page }) => {
    await page.setViewportSize({ width, height: 800 });
    await page.evaluate(axe.source);
    const check = async () => {
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
        expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      }
    };
    await app.button("Sources: 1 file could not be read").click();
    await check();
    await page.keyboard.press("Escape");
    await view.search.fill("the total");
    await expect(view.list.locator("mark")).toBeVisible();
    await check();
    await view.choose("Fix the total");
    await app.button("Continue here").click();
    await expect(app.button("Continue")).toBeFocused();
    await check();
    await page.keyboard.press("Escape");
    await app.button("New terminal").click();
    await expect(view.terminals.getByRole("textbox")).toBeFocused();
    await check();
  });
}
