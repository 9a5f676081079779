import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { hostRequests } from "@wavedeck/protocol";
import { repositoryRoot, Sandbox } from "../src/harness.ts";
import { type ScriptedModel, startScriptedModel } from "../src/scripted-model.ts";
import { darkTheme, Ide } from "./ide.ts";

interface World {
  box: Sandbox;
  model: ScriptedModel;
  ide: Ide;
  /** The tool window. */
  page: Page;
}

const test = base.extend<{ latency: number; world: World }>({
  latency: [0, { option: true }],
  async world({ latency }, use) {
    const box = new Sandbox();
    const model = await startScriptedModel();
    box.connect(model);
    const ide = new Ide(box, latency);
    try {
      await use({ box, model, ide, page: await ide.open("toolWindow") });
      expect(ide.pageErrors).toEqual([]);
    } finally {
      await ide.close();
      await Promise.all([model.close(), box.dispose()]);
    }
  },
});

const composer = (page: Page) => page.getByRole("textbox", { name: "Message", exact: true });
const conversation = (page: Page) => page.getByRole("log", { name: "Conversation" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function send(page: Page, text: string): Promise<void> {
  await composer(page).fill(text);
  await expect(button(page, "Send")).toBeEnabled();
  await composer(page).press("Enter");
}

test("a turn edits a file of the project, in step with the IDE", async ({ world: { box, model, ide, page } }) => {
  const path = join(box.project, "price.ts");
  box.write({ "price.ts": "export const price = 1;\n" });
  const edit = { name: "Edit", input: { file_path: "price.ts", old_string: "1", new_string: "two" } };
  model.script({ calls: [edit] }, "改好了 𠮷🌊");
  ide.command("diagnostics", [{ line: 1, severity: "error", message: "Unresolved: two" }]);

  // Several pieces long, so that the cuts fall inside characters.
  const request = `请修改价格 ${"𠮷🌊".repeat(10_000)}`;
  await send(page, request);
  // The colours come from a worker, whose scripts the IDE must serve too.
  const diff = page.getByRole("group", { name: /Changes to .*price\.ts/ });
  await expect(diff.getByText("export", { exact: true }).first()).toHaveAttribute("style", /--code-keyword/);
  await button(page, "Allow once").click();
  await expect(conversation(page)).toContainText("改好了 𠮷🌊");

  expect(readFileSync(path, "utf8")).toBe("export const price = two;\n");
  const seen = model.requests
    .at(-1)
    ?.messages.map(({ text }) => text)
    .join();
  for (const text of [request, "Unresolved: two"]) expect(seen?.includes(text)).toBe(true);
  expect(ide.asked).toContainEqual(["ide/save", {}]);
  expect(ide.asked).toContainEqual(["ide/refresh", { paths: [path] }]);
});

test("a selection that is added in the IDE reaches the model", async ({ world: { box, model, ide, page } }) => {
  box.write({ "notes.txt": "first\nthe chosen line\nlast\n" });
  ide.command("ide/addToChat", { path: join(box.project, "notes.txt"), lines: { first: 2, last: 2 } });
  await expect(page.getByText("notes.txt").first()).toBeVisible();
  await send(page, "Explain this");
  const { messages } = await model.request(0);
  expect(messages.map(({ text }) => text).join()).toContain("the chosen line");
});

test("the IDE's actions start a chat and step between sessions", async ({ world: { model, ide, page } }) => {
  model.script("First answer.", "Second answer.");
  await send(page, "One");
  await expect(conversation(page)).toContainText("First answer.");
  ide.command("perform", "newChat");
  await expect(conversation(page).getByText("First answer.")).toBeHidden();
  await send(page, "Two");
  await expect(conversation(page)).toContainText("Second answer.");
  ide.command("perform", "nextSession");
  await expect(conversation(page)).toContainText("First answer.");
  ide.command("perform", "previousSession");
  await expect(conversation(page)).toContainText("Second answer.");
});

test("/config opens a second view, and both follow the theme", async ({ world: { ide, page } }) => {
  await send(page, "/config");
  const settings = await ide.view("settings");
  await expect(settings.getByRole("heading", { name: "Settings" })).toBeVisible();
  await expect(composer(page)).toBeVisible();

  ide.command("theme", { ...darkTheme, colors: { ...darkTheme.colors, text: "#ffee00ff" } });
  for (const view of [page, settings]) await expect(view.locator("body")).toHaveCSS("color", "rgb(255, 238, 0)");

  ide.command("perform", "showSettings");
  await expect(page.getByRole("heading", { name: "Settings" })).toBeVisible();
});

test("a conversation outlasts a reload of the page and a crash of the agent", async ({ world }) => {
  const { model, ide, page } = world;
  model.script("First answer.", "Second answer.");
  await send(page, "One");
  await expect(conversation(page)).toContainText("First answer.");
  await Promise.all([page.waitForEvent("load"), page.evaluate("wavedeckHost.reload()")]);
  await expect(conversation(page)).toContainText("First answer.");

  const reconnecting = page.getByText("Reconnecting to Wavedeck…");
  ide.command("crash");
  await expect(reconnecting).toBeVisible();
  ide.command("restart");
  await expect(reconnecting).toBeHidden();
  await send(page, "Two");
  await expect(conversation(page)).toContainText(/First answer\..*Second answer\./s);
});

test("the plugin has a branch for every request of the protocol", () => {
  const source = readFileSync(
    join(repositoryRoot, "jetbrains-plugin/src/main/kotlin/wavedeck/ide/Requests.kt"),
    "utf8",
  );
  expect(source.match(/(?<=")ide\/\w+(?=" ->)/g)?.sort()).toEqual(Object.keys(hostRequests).sort());
});
