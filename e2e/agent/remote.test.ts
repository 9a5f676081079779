import { expect } from "vitest";
import { Watcher } from "../src/watcher.ts";
import { call, lastText, outline } from "./fixtures.ts";
import { test } from "./remote-fixtures.ts";

test("the first connect copies the agent over, and a session then works there", async ({ box, model, sshd, view }) => {
  box.write({ "笔记.txt": "needle\n" }, sshd.project);
  expect(await view.connect()).toMatchObject({ state: "connected" });
  expect(view.statuses.map((status) => status.stage)).toEqual([
    "connecting",
    "checking",
    "copying",
    "starting",
    undefined,
  ]);
  const remote = await view.open();
  model.script(call("Grep", { pattern: "needle" }), { text: "Found." });
  const chat = await Watcher.create(remote, { cwd: sshd.project });
  await chat.turn("Look");
  expect(lastText(model)).toContain("笔记.txt");
  expect(outline(chat)).toEqual(["user: Look", "Grep: done", "text: Found."]);
});
