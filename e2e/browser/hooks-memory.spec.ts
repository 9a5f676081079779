import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bash, expect, lastSent, test, violations } from "./fixtures.ts";

const on = (command: string, matcher?: string) => [{ matcher, hooks: [{ type: "command", command }] }];

test("a failed and a hanging hook show in the chat, and /hooks says why others never run", async ({
  app,
  page,
  box,
  model,
}) => {
  const hooks = { PreToolUse: on("echo 'lint: not found' >&2; exit 1", "Bash"), Stop: on("sleep 600") };
  box.writeSettings({ hooks });
  const others = { SubagentStop: [{ hooks: [{ type: "agent", prompt: "Is it done?" }] }], TeammateIdle: on("true") };
  box.write({ ".claude/settings.json": JSON.stringify({ hooks: others }) }, box.home);
  box.write({ ".wave/settings.json": JSON.stringify({ hooks: { PostToolUse: on("./format.sh", "Edit|Write") } }) });
  model.script({ calls: [bash("ls")] }, "Listed.");
  await app.open();
  await app.send("List the files");
  await page.getByRole("button", { name: /PreToolUse hook.*failed/ }).click();
  await app.shows(/It exited with code 1.\s*lint: not found/);
  await app.shows(/Stop hook sleep 600 running/);
  expect(await violations(page)).toEqual([]);
  await app.button("Stop").click();
  await expect(app.conversation).not.toContainText("Stop hook");

  await app.composer.fill("/hooks ");
  await app.composer.press("Enter");
  const row = (text: string) =>
    page.getByRole("list", { name: "Hooks" }).getByRole("listitem").filter({ hasText: text });
  await expect(row("Is it done?")).toContainText("no hook of the type “agent”");
  await expect(row("TeammateIdle")).toContainText("no such event");
  await expect(row("./format.sh")).toContainText("Waits for your trust");
  expect(await violations(page)).toEqual([]);
  await page.getByRole("checkbox", { name: "Pause all hooks" }).check();
  await app.button("Save").click();
  await expect(row("sleep 600")).toContainText("Paused");
  box.writeSettings({ hooks: { Stop: on("make check") } });
  await expect(row("make check")).toBeVisible();
});

test("a new memory is announced, and can be read, edited and deleted", async ({ app, page, box, model }) => {
  box.writeSettings({ autoMemoryEnabled: true });
  const content = "---\nname: Uses pnpm\ndescription: Install with pnpm\ntype: feedback\n---\nNever npm.\n";
  let file_path = "";
  model.script("Will do.", ({ messages }) => {
    file_path = join(/as (.*)\/<topic>/.exec(messages.at(-1)?.text ?? "")?.[1] ?? "", "pnpm.md");
    return { calls: [{ name: "Write", input: { file_path, content } }] };
  });
  await app.open();
  await app.send("Always use pnpm");
  await app.shows("Remembered: Uses pnpm");
  await app.button("View the memory Uses pnpm").click();
  await app.button("Open Uses pnpm").click();
  const text = page.getByRole("textbox", { name: "Text of Uses pnpm" });
  await expect(text).toHaveValue(content);
  expect(await violations(page)).toEqual([]);
  await text.fill(content.replace("with pnpm", "with pnpm 11"));
  await app.button("Save note").click();
  await expect(page.getByRole("paragraph").filter({ hasText: "Install with pnpm 11" })).toBeVisible();
  await expect(app.button("Open Uses pnpm")).toBeFocused();
  expect(readFileSync(file_path, "utf8")).toContain("pnpm 11");

  await app.button("Delete Uses pnpm").click();
  await app.button("Delete").click();
  await expect(page.getByText("Nothing remembered yet")).toBeVisible();
  expect(existsSync(file_path)).toBe(false);
});

test("a message that a hook refuses can be edited, with its attachment", async ({ app, page, box, model }) => {
  box.writeSettings({ hooks: { UserPromptSubmit: on("if grep -q hunter2; then echo No passwords >&2; exit 2; fi") } });
  await app.open();
  const file = { name: "trace.log", mimeType: "text/plain", buffer: Buffer.from("THE TRACE") };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(app.button("Remove trace.log")).toBeVisible();
  await app.send("Why hunter2");
  await app.shows("A hook held back your message");
  await page.reload();
  await app.button("Edit the message").click();
  await expect(app.composer).toHaveValue("Why hunter2");
  await app.send("Why");
  await app.answered("OK");
  expect(lastSent(model)).toContain("THE TRACE");
});
