import { existsSync } from "node:fs";
import { join } from "node:path";
import { repositoryIn } from "../src/repository.ts";
import {
  dialog,
  edit,
  inDialog,
  inHunk,
  inPanel,
  numbered,
  openChanges,
  panel,
  read,
  rewindTo,
  turn,
  worktreeBox,
  write,
} from "./editing.ts";
import { bash, expect, gate, lastSent, test } from "./fixtures.ts";
import { expectAccessible, expectTree, fromRowMenu, open } from "./sessions.ts";

test.beforeEach(({ box }) => box.writeSettings({ permissions: { defaultMode: "bypassPermissions" } }));

test("the user rejects a hunk, rewinds one session and deletes another, and everything else survives", async ({
  app,
  box,
  model,
}) => {
  const git = repositoryIn(box, { "a.txt": numbered(60) });
  await app.open();
  await turn(app, model, "Experiment", edit("a.txt", "line 1.", "experiment"));
  await app.button("New chat").click();
  await worktreeBox(app).uncheck();
  const finishing = gate();
  const edits = [edit("a.txt", "line 10.", "wanted"), edit("a.txt", "line 20.", "unwanted")];
  model.script({ calls: edits }, { text: "Nearly", hold: finishing.opened });
  await app.send("First");
  await app.shows("Nearly");
  await openChanges(app, "1 file");
  await expect(inHunk(app, 20, "Undo")).toBeDisabled();
  await expect(panel(app)).toContainText("Undo is available once the turn has ended.");

  await app.button("New chat").click();
  await worktreeBox(app).uncheck();
  await turn(app, model, "Second", edit("a.txt", "line 30.", "second's"), write("b.txt", "new\n"));
  box.write({ "a.txt": read(box.project, "a.txt").replace("line 40.", "mine"), "notes.txt": "mine\n" });
  finishing.open();

  await open(app, "First");
  await inHunk(app, 20, "Undo").click();
  await expect(panel(app)).not.toContainText("unwanted");
  await inHunk(app, 10, "Keep").click();
  await expect(panel(app)).toContainText("1 of 1 reviewed");
  await expectAccessible(app);

  await open(app, "Second");
  await rewindTo(app, "Second");
  await expect(dialog(app).getByRole("checkbox", { checked: true })).toHaveCount(2);
  await inDialog(app, "Rewind").click();
  await expect(app.composer).toHaveValue("Second");

  await fromRowMenu(app, "Experiment", "Delete");
  await expect(dialog(app)).toContainText("1 uncommitted file");
  await inDialog(app, "Delete").click();
  // The rewind took the title along with the prompt that gave it.
  await expectTree(app, ["project", "Untitled", "First"]);
  expect(read(box.project, "a.txt")).toBe(numbered(60).replace("line 10.", "wanted").replace("line 40.", "mine"));
  expect([git("status", "--porcelain"), git("branch")]).toEqual(["M a.txt\n?? notes.txt", "* main"]);
});

test("/rewind takes back the conversation, the files or both, keeps a draft, and can be redone", async ({
  app,
  box,
  model,
  page,
}) => {
  box.write({ "a.txt": "zero\n" });
  await app.open();
  await turn(app, model, "First", edit("a.txt", "zero", "one"));
  await turn(app, model, "Second", edit("a.txt", "one", "two"));
  await app.send("/rewind");
  await expect(dialog(app).getByRole("option")).toHaveText([/Second/, /First/]);
  await expectAccessible(app);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(dialog(app)).toContainText("2 of your messages");
  await expect(page.getByRole("radio", { name: "Conversation and files" })).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(app.composer).toBeFocused();
  expect(read(box.project, "a.txt")).toBe("zero\n");
  await app.shows("Done with Second.");
  await app.button("Redo").click();
  await expect(app.button("Redo")).toBeHidden();
  expect(read(box.project, "a.txt")).toBe("two\n");

  await app.composer.fill("A draft");
  await rewindTo(app, "Second");
  await page.getByRole("radio", { name: "Conversation only" }).check();
  await inDialog(app, "Rewind").click();
  await expect(app.composer).toHaveValue("Second\nA draft");
  await expect(app.conversation).not.toContainText("Second");
  expect(read(box.project, "a.txt")).toBe("two\n");
  await app.button("Redo").click();
  await app.shows("Done with Second.");
  await expect(app.composer).toHaveValue("A draft");
});

test("files with a doubt are undone only when the user says so", async ({ app, box, model, page }) => {
  box.write({ "a.txt": "zero\n", "make.sh": "echo 1 > one.out; echo 2 > two.out" });
  await app.open();
  await turn(app, model, "Build", edit("a.txt", "zero", "agent's"), bash("sh make.sh"));
  box.write({ "a.txt": "mine\n" });
  await rewindTo(app, "Build");
  await expect(dialog(app).getByRole("checkbox", { checked: false })).toHaveCount(3);
  await expect(dialog(app)).toContainText(/changed the same lines.*sh make\.sh/);
  await expectAccessible(app);
  await inDialog(app, "Tick all uncertain files (2)").click();
  await inDialog(app, "Rewind").click();
  await expect(page.getByRole("alert")).toContainText(/1 file was left as it is.*a\.txt/);
  expect([read(box.project, "a.txt"), existsSync(join(box.project, "one.out"))]).toEqual(["mine\n", false]);

  await openChanges(app, "1 file");
  await inPanel(app, "Undo all").click();
  await expect(panel(app).getByRole("alert")).toContainText("Edited again since");
  await expectAccessible(app);
  await inPanel(app, "Undo anyway").first().click();
  await expect(panel(app)).toContainText("No changes to review");
  expect(read(box.project, "a.txt")).toBe("zero\n");
  box.write({ "a.txt": "later\n" });
  await inPanel(app, "Redo").click();
  await expect(panel(app).getByRole("alert")).toContainText("Edited again since");
  expect(read(box.project, "a.txt")).toBe("later\n");
  await inPanel(app, "Redo anyway, over the later edits").click();
  await expect.poll(() => read(box.project, "a.txt")).toBe("mine\n");
});

test("at 380 px the panel takes the chat's place, and is worked by keyboard", async ({ app, box, model, page }) => {
  await page.setViewportSize({ width: 380, height: 800 });
  box.write({ "a.ts": numbered(30), "gone.txt": "gone\n", "logo.bin": Buffer.from([0, 1]), "old.txt": "moved\n" });
  await app.open();
  await turn(app, model, "Edit", edit("a.ts", "line 12.", "const twelve = 12;"));
  const commands = ["rm gone.txt", "ln -s a.ts link", "echo 2 >> logo.bin", "mv old.txt renamed.txt"];
  await turn(app, model, "Tidy", ...commands.map((command) => bash(command)));
  await app.button("Changes: 5 files").press("Enter");
  await expect(panel(app)).toBeFocused();
  await expect(app.composer).toBeHidden();
  await expect(panel(app).getByText("const", { exact: true })).toHaveAttribute("style", /color/);
  await expectAccessible(app);

  const files = panel(app).getByRole("listbox", { name: "Changed files" });
  for (const text of ["−gone", "symbolic link", "A binary file", "Renamed from old.txt"]) {
    await files.press("ArrowDown");
    await expect(panel(app)).toContainText(text);
  }
  await panel(app)
    .getByRole("button", { name: /^Undo (file|anyway)/ })
    .press("Enter");
  await expect(files.getByRole("option")).toHaveCount(4);
  expect(read(box.project, "old.txt")).toBe("moved\n");
  await expect(panel(app)).toBeFocused();

  await inPanel(app, "Show changes of: All turns").press("Enter");
  await page.getByRole("menuitemradio", { name: "Edit" }).press("Enter");
  await expect(files.getByRole("option")).toHaveText([/a\.ts.*\+1 −1/]);
  await inPanel(app, "Keep file").press("Enter");
  await inHunk(app, 12, "Comment").press("Enter");
  await page.keyboard.type("Name it better");
  await expectAccessible(app);
  await page.keyboard.press("Enter");
  await inPanel(app, "Comment on line 14").click();
  await page.keyboard.type("And this\n");
  await inPanel(app, "Go to the message").press("Enter");
  await expect(app.composer).toBeFocused();
  await expect(app.composer).toHaveValue("@a.ts#L12 Name it better\n@a.ts#L14 And this");
  await expect(page.locator(".composer .chip")).toHaveText([/a\.ts.*12/, /a\.ts.*14/]);
  model.script("Noted.");
  await page.keyboard.press("Enter");
  await app.answered("Noted.");
  expect(lastSent(model)).toContain("const twelve = 12;");

  await page.reload();
  await openChanges(app, "4 files");
  await expect(panel(app)).toContainText("1 of 4 reviewed");
  box.write({ "gone.txt": "gone\n" });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(panel(app)).toContainText("1 of 3 reviewed");
  await page.keyboard.press("Escape");
  await expect(app.button("Changes: 3 files")).toBeFocused();

  const questions = [{ question: "Which one?", options: [{ label: "This" }, { label: "That" }] }];
  model.script({ calls: [{ name: "AskUserQuestion", input: { questions } }] });
  await app.send("Ask me");
  await openChanges(app, "3 files");
  await inPanel(app, "Show the chat").click();
  await expect(page.locator(".dock")).toContainText("Which one?");
});

test("thousands of files and a huge diff draw only what is in view", async ({ app, box, model }) => {
  const many = "mkdir many; cd many; seq 2000 | xargs touch";
  box.write({ "make.sh": `seq 30000 > a.ts; ${many}` });
  await app.open();
  await turn(app, model, "Generate", bash("sh make.sh"), bash("head -c 11000000 /dev/zero > z.bin"));
  await openChanges(app, "2002 files");
  const diff = panel(app).getByRole("group", { name: /^Changes to/ });
  await expect(diff).toContainText("10000 more lines not shown");
  await diff.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expect(inPanel(app, "Comment on line 20000")).toBeVisible();
  expect(await panel(app).locator(".diff-line, [role=option]").count()).toBeLessThan(500);
  await panel(app).getByRole("listbox").press("End");
  await expect(panel(app)).toContainText("too large to be recorded");
  await inPanel(app, "Keep all").click();
  await expect(panel(app)).toContainText("2002 of 2002 reviewed");
});

test("the file under review stays while the agent changes others", async ({ app, box, model }) => {
  box.write({ "b.txt": "one\n" });
  await app.open();
  await turn(app, model, "First", edit("b.txt", "one", "two"));
  await openChanges(app, "1 file");
  await expect(panel(app).getByRole("heading", { name: "b.txt" })).toBeVisible();
  await turn(app, model, "Second", write("a.txt", "new\n"));
  await expect(panel(app).getByRole("option").first()).toContainText("a.txt");
  await expect(panel(app).getByRole("heading", { name: "b.txt" })).toBeVisible();
});
