import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ScriptedModel } from "../src/scripted-model.ts";
import { type App, expect } from "./fixtures.ts";

type Call = { name: string; input: unknown };

export const numbered = (count: number) => Array.from({ length: count }, (_, n) => `line ${n + 1}.\n`).join("");
export const read = (...path: string[]) => readFileSync(join(...path), "utf8");

export const edit = (file_path: string, old_string: string, new_string: string) => ({
  name: "Edit",
  input: { file_path, old_string, new_string },
});
export const write = (file_path: string, content: string) => ({ name: "Write", input: { file_path, content } });

export const worktreeBox = (app: App) => app.page.getByRole("checkbox", { name: "Worktree" });
export const panel = (app: App) => app.page.getByRole("region", { name: /^Changes of/ });
export const dialog = (app: App) => app.page.getByRole("dialog");
export const inDialog = (app: App, name: string) => dialog(app).getByRole("button", { name, exact: true });
export const inPanel = (app: App, name: string) => panel(app).getByRole("button", { name, exact: true });

export function inHunk(app: App, line: number, name: string) {
  const hunk = panel(app).getByRole("group", { name: `Change at line ${line}`, exact: true });
  return hunk.getByRole("button", { name, exact: true });
}

/** Runs a turn in which the model makes these calls, one after the other. */
export async function turn(app: App, model: ScriptedModel, text: string, ...calls: Call[]) {
  model.script(...calls.map((call) => ({ calls: [call] })), `Done with ${text}.`);
  await app.send(text);
  await app.answered(`Done with ${text}.`);
}

export async function openChanges(app: App, files: string) {
  await app.button(`Changes: ${files}`).click();
  await expect(panel(app)).toBeVisible();
}

export async function rewindTo(app: App, text: string) {
  const message = app.conversation.locator(".user-message", { hasText: text });
  await message.hover();
  await message.getByRole("button", { name: "Rewind to here" }).click();
}
