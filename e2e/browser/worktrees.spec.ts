import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gitIn, repositoryIn } from "../src/repository.ts";
import { dialog, edit, inDialog, read, turn, worktreeBox, write } from "./editing.ts";
import { bash, expect, gate, test } from "./fixtures.ts";
import { IdeHost } from "./ide-host.ts";
import { expectAccessible, expectTree, fromRowMenu, intercept, row } from "./sessions.ts";

const worktrees = (git) => [...git("worktree", "list", "--porcelain").matchAll(/^worktree (.+)/gm)].map(([, at]) => at);

async function fromWorktreeMenu(app, name) {
  await app.page.getByRole("button", { name: /^Worktree: worktree-/ }).click();
  await app.page.getByRole("menuitem", { name }).click();
}

test.beforeEach(({ box }) => box.writeSettings({ permissions: { defaultMode: "bypassPermissions" } }));

test("a chat starts in a worktree of the chosen branch, and a failure keeps the message and the main checkout", async ({
  app,
  box,
  model,
  page,
}) => {
  const git = repositoryIn(box, { "a.txt": "main\n", ".gitmodules": "" });
  for (const name of ["doomed", "feature"]) git("branch", name);
  const rules = await intercept(app);
  const [listing, creating] = [gate(), gate()];
  rules["worktree/branches"] = () => listing.opened;
  await app.open();
  await expect(page.getByText("Loading branches…")).toBeVisible();
  const before = await page.locator(".welcome h2").boundingBox();
  listing.open();
  await expect(worktreeBox(app)).toBeChecked();
  await expect(worktreeBox(app)).toHaveAccessibleDescription(/Submodules start empty/);
  expect(await page.locator(".welcome h2").boundingBox()).toEqual(before);

  const pick = async (from, typed) => {
    await app.button(`Branch: ${from}`).press("Enter");
    await page.getByRole("combobox", { name: "Filter branches" }).fill(typed);
    await expect(page.getByRole("option")).toHaveCount(1);
    if (from === "main") await expectAccessible(app);
    await page.keyboard.press("Enter");
  };
  await pick("main", "doo");
  git("branch", "--delete", "doomed");
  await app.composer.fill("Try it");
  await app.composer.press("Enter");
  await expect(page.getByRole("alert")).toContainText("doomed");
  await expect(app.composer).toHaveValue("Try it");
  expect(model.requests).toEqual([]);

  await pick("doomed", "FEAT");
  rules["session/create"] = () => creating.opened;
  rules["session/send"] = () => "The disk hiccuped.";
  await app.composer.press("Enter");
  await expect(page.getByText("Creating the worktree…")).toBeVisible();
  await expect(worktreeBox(app)).toBeDisabled();
  creating.open();
  await expect(page.getByRole("alert")).toContainText("The disk hiccuped.");
  await expect(worktreeBox(app)).toBeEnabled();
  await expect(row(app, "worktree-")).toBeVisible();
  delete rules["session/send"];
  await turn(app, model, "Try again", write("only-here.txt", "x"));
  expect(worktrees(git)).toHaveLength(2);
  expect(worktrees(git).map((path) => existsSync(join(path, "only-here.txt")))).toEqual([false, true]);
  await expectTree(app, ["project", "Try again"]);
  await app.composer.fill("@only");
  await expect(page.getByRole("option", { name: "only-here.txt" })).toBeVisible();

  await app.send("/clear");
  await app.composer.fill("/rewind");
  await app.composer.press("Enter");
  await page.getByRole("option", { name: "Try again" }).click();
  await inDialog(app, "Rewind").click();
  await expect(app.composer).toHaveValue("Try again");
  await expect(page.getByText("This session has no messages now.")).toBeVisible();
  await expect(worktreeBox(app)).toBeHidden();
  await turn(app, model, "Once more");
  await expectTree(app, ["project", "Once more"]);
  expect(worktrees(git)).toHaveLength(2);

  await app.button("New chat").click();
  await expect(app.button("Branch: main")).toBeVisible();
  await app.sessions.getByRole("button", { name: /board/i }).click();
  await expect(page.locator(".card-link")).toContainText("project");
});

test("a message sent before the branches are known still gets its worktree", async ({ app, box, model }) => {
  const git = repositoryIn(box, { "a.txt": "" });
  git("switch", "--detach");
  const listing = gate();
  (await intercept(app))["worktree/branches"] = () => listing.opened;
  await app.open();
  model.script("Hello.");
  await app.composer.fill("Hurry");
  await app.composer.press("Enter");
  listing.open();
  await app.answered("Hello.");
  expect(worktrees(git)).toHaveLength(2);
  await app.button("New chat").click();
  await expect(worktreeBox(app)).toHaveAccessibleDescription(/The head is detached/);
});

test("outside a repository there are no controls, and without a commit the chat works in the folder", async ({
  app,
  box,
  model,
  page,
}) => {
  await app.open();
  await turn(app, model, "Plain");
  await app.button("New chat").click();
  await expect(page.locator(".placement")).toHaveText("");
  gitIn(box)("init");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(worktreeBox(app)).toBeDisabled();
  await expect(worktreeBox(app)).toHaveAccessibleDescription(/needs a first commit/);
  await turn(app, model, "Here", write("a.txt", "x"));
  expect(read(box.project, "a.txt")).toBe("x");
});

test("another folder never shows the branch of the one before", async ({ app, box, page }) => {
  repositoryIn(box, { "a.txt": "" });
  const picker = box.stdio();
  await picker.client.request("folder/pick", { path: box.home });
  await picker.kill();
  const rules = await intercept(app);
  await app.open();
  await expect(app.button("Branch: main")).toBeVisible();
  const listing = gate();
  rules["worktree/branches"] = () => listing.opened;
  await page.locator(".welcome").getByRole("button", { name: /^home/ }).click();
  await expect(page.locator(".placement")).toHaveText("Loading branches…");
  listing.open();
  await expect(page.locator(".placement")).toHaveText("");
});

test("the work is committed, merged or applied, and a dirty checkout stops that", async ({ app, box, model, page }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const git = repositoryIn(box, { "a.txt": "one\n" });
  await app.open();
  await turn(app, model, "Work", edit("a.txt", "one", "two"));
  box.write({ "a.txt": "mine\n" });
  await fromWorktreeMenu(app, "Merge into main…");
  await expect(dialog(app)).toContainText("1 uncommitted file in the worktree will be committed first.");
  await inDialog(app, "Commit and merge").click();
  await expect(dialog(app).getByRole("alert")).toContainText("There are uncommitted changes");
  await expect(inDialog(app, "Merge")).toBeEnabled();
  await expectAccessible(app);
  await inDialog(app, "Cancel").click();
  git("checkout", "a.txt");
  box.write({ "b.txt": "new\n" }, worktrees(git)[1]);
  await fromWorktreeMenu(app, "Commit…");
  await expect(page.getByLabel("Commit message")).toBeFocused();
  await page.keyboard.type("Count to two\n");
  await expect(page.getByText("The changes were committed.")).toBeVisible();
  await fromWorktreeMenu(app, "Merge into main…");
  await inDialog(app, "Merge").click();
  await expect(page.getByText("Merged into main.")).toBeVisible();
  expect(git("log", "-1", "--format=%s")).toBe("Count to two");

  await turn(app, model, "More", edit("a.txt", "two", "three"));
  await fromWorktreeMenu(app, "Apply to the main checkout…");
  await inDialog(app, "Apply").click();
  await expect(page.getByText("Applied to project.")).toBeVisible();
  expect([read(box.project, "a.txt"), git("status", "--porcelain")]).toEqual(["three\n", "M a.txt"]);
  await page.getByRole("button", { name: /^Worktree:/ }).press("Enter");
  await expectAccessible(app);
  await page.getByRole("menuitem", { name: "Copy the path" }).press("Enter");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(worktrees(git)[1]);
});

test("by keyboard alone, a new chat's commands make no worktree, and its work is merged", async ({
  app,
  box,
  model,
  page,
}) => {
  const git = repositoryIn(box, { "a.txt": "one\n" });
  await app.open();
  await app.composer.fill("/c");
  await expect(page.getByRole("option")).toHaveText([/^\/config/]);
  for (const command of ["/clear", "/model scripted-1", "/compact"]) {
    await app.composer.fill(command);
    await page.keyboard.press("Enter");
    await expect(app.composer).toHaveValue("");
  }
  await expect(page.getByText("nothing to compact")).toBeVisible();
  await turn(app, model, "Work", edit("a.txt", "one", "two"));
  expect(worktrees(git)).toHaveLength(2);

  const menu = page.getByRole("button", { name: /^Worktree:/ });
  await expect(menu).toBeVisible();
  await app.composer.press("Alt+m");
  await expect(menu).toBeFocused();
  await page.keyboard.press("Enter");
  await page.getByRole("menuitem", { name: "Merge into main…" }).press("Enter");
  await expect(page.getByLabel("Commit message")).toBeFocused();
  await page.keyboard.type("Count to two\n");
  await expect(page.getByText("Merged into main.")).toBeVisible();
  expect([git("log", "-1", "--format=%s"), read(box.project, "a.txt")]).toEqual(["Count to two", "two\n"]);
  await menu.press("Alt+m");
  await expect(app.composer).toBeFocused();
});

test("deleting lists what would go, and can be undone at once or later", async ({ app, box, model, page }) => {
  const git = repositoryIn(box, { ".gitignore": ".env\n" });
  await app.open();
  await turn(app, model, "Work");
  await fromRowMenu(app, "Work", "Delete");
  await expect(inDialog(app, "Delete")).toBeEnabled();
  await expect(dialog(app)).toContainText("30 days");
  await expect(dialog(app)).not.toContainText("lost");
  await inDialog(app, "Cancel").click();

  await turn(app, model, "Mess", bash("git commit --allow-empty -m Unshared; touch a.txt b.txt .env"));
  const path = worktrees(git)[1];
  await fromRowMenu(app, "Work", "Delete");
  await expect(dialog(app)).toContainText(/2 uncommitted files.*b\.txt.*1 unmerged commit.*Unshared.*1 ignored.*\.env/);
  await expectAccessible(app);
  await inDialog(app, "Delete").click();
  await expect(row(app, "Work")).toBeHidden();
  expect([existsSync(path), git("branch")]).toEqual([false, "* main"]);
  await app.button("Undo").click();
  await app.shows("Done with Mess.");
  await turn(app, model, "Back");
  expect(existsSync(join(path, ".env"))).toBe(true);

  await fromRowMenu(app, "Work", "Delete");
  await inDialog(app, "Delete").click();
  await app.button("Recently deleted").click();
  await expect(dialog(app)).toContainText("30 days left");
  await expectAccessible(app);
  await app.button("Restore Work").click();
  await app.shows("Done with Back.");
  await expect(app.button("Recently deleted")).toBeHidden();

  await app.button("Session actions").click();
  await page.getByRole("menuitem", { name: "Fork session" }).click();
  await expect(row(app, "Work")).toHaveCount(2);
  await row(app, "Work").first().click({ button: "right" });
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expect(dialog(app)).toContainText("Another session uses its worktree");
});

test("a check that hangs or fails ends in the general warning", async ({ app, box, model, page }) => {
  const git = repositoryIn(box, { "a.txt": "" });
  const rules = await intercept(app);
  const checking = gate();
  rules["worktree/status"] = () => checking.opened;
  await page.clock.install();
  await app.open();
  await turn(app, model, "Work");
  const answered = new Promise((resolve) =>
    page.on("console", (message) => message.text().includes('"unmerged"') && resolve(null)),
  );
  await page.evaluate(() => {
    const { parse } = JSON;
    JSON.parse = (text) => console.debug(text) ?? parse(text);
  });
  await fromRowMenu(app, "Work", "Delete");
  await expect(dialog(app)).toContainText("Checking the worktree for changes…");
  await expect(inDialog(app, "Delete")).toBeDisabled();
  await page.clock.fastForward(15_000);
  await expect(dialog(app)).toContainText("could not be checked");
  checking.open();
  await answered;
  await expectAccessible(app);
  await expect(dialog(app)).toContainText("could not be checked");
  await expect(inDialog(app, "Delete")).toBeEnabled();
  await inDialog(app, "Cancel").click();

  rmSync(worktrees(git)[1], { recursive: true });
  await fromRowMenu(app, "Work", "Delete");
  await expect(dialog(app)).toContainText("could not be checked");
  await inDialog(app, "Delete").click();
  await expect(page.getByRole("region", { name: "Notifications" })).toContainText("was already gone");
});

test("in an IDE the box starts unticked, and a worktree and its diffs open there", async ({
  app,
  box,
  model,
  page,
}) => {
  const git = repositoryIn(box, { "a.txt": "one\n" });
  box.connect(model);
  const ide = new IdeHost(page, box);
  await ide.startAgent();
  await ide.show();
  await expect(worktreeBox(app)).not.toBeChecked();
  await worktreeBox(app).check();
  await turn(app, model, "Work", edit("a.txt", "one", "two"));
  await fromWorktreeMenu(app, "Open in the IDE");
  await app.button("Changes: 1 file").click();
  await page.locator(".changes-file").getByRole("button", { name: /diff/i }).click();
  const path = worktrees(git)[1];
  await expect
    .poll(() => ide.asked)
    .toEqual([
      ["ide/openProject", { path }],
      ["ide/showDiff", { path: join(path, "a.txt"), before: "one\n", after: "two\n" }],
    ]);
});
