import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Watcher } from "../src/watcher.ts";
import { answerNext, call, channelsOf, lastText, outline, test } from "./fixtures.ts";

/** Plays the host: a project's channel that answers from `answers`, and a way to open its views. */
async function openProject(box, agent, answers = {}) {
  const { open } = channelsOf(agent.client);
  const { connection } = open("project");
  const asked = [];
  connection.onRequest((method, params) => {
    asked.push([method, params]);
    return answers[method]?.(params) ?? null;
  });
  await connection.sendNotification("ide/project", { folder: box.project, trusted: true });
  await connection.sendRequest("initialize", {});
  const view = async (listen = (_client) => {}) => {
    const client = open("view");
    listen(client);
    await client.request("initialize", { ide: { project: box.project, kind: "toolWindow" } });
    return client;
  };
  return { asked, connection, view };
}

const edit = call("Edit", { file_path: "a.txt", old_string: "one", new_string: "two" });

test("an edit saves first, refreshes after, and gives the model the IDE's diagnostics", async ({
  box,
  model,
  agent,
}) => {
  const path = join(box.project, "a.txt");
  box.write({ "a.txt": "one\n" });
  const { asked, view } = await openProject(box, agent, {
    "ide/save": () => box.write({ "a.txt": "one\n1\n2\n3\n4\n5\nunsaved\n" }),
    "ide/diagnostics": () => [{ line: 1, severity: "error", message: "Unresolved: two" }],
  });
  const chat = await Watcher.create(await view(), { cwd: box.project });
  model.script(edit);
  await chat.send("Edit");
  const { diff } = await answerNext(chat, { type: "once" });
  await chat.idle();
  expect(asked.map(([method]) => method)).toEqual([
    "ide/save",
    "ide/attention",
    "ide/save",
    "ide/refresh",
    "ide/diagnostics",
  ]);
  expect(lastText(model)).toContain("line 1, error: Unresolved: two");
  const after = readFileSync(path, "utf8");
  expect(after).toBe("two\n1\n2\n3\n4\n5\nunsaved\n");
  await chat.client.request("ide/showDiff", { diff, applied: true });
  expect(asked.at(-1)).toEqual(["ide/showDiff", { path, before: after.replace("two", "one"), after, view: "view" }]);
});

test("what the user types while an approval is open is never overwritten", async ({ box, model, agent }) => {
  box.write({ "a.txt": "one\n" });
  let saves = 0;
  const { view } = await openProject(box, agent, {
    "ide/save": () => void (++saves === 2 && box.write({ "a.txt": "one, mine\n" })),
  });
  const chat = await Watcher.create(await view(), { cwd: box.project });
  model.script(edit);
  await chat.send("Edit");
  await answerNext(chat, { type: "once" });
  await chat.idle();
  expect(readFileSync(join(box.project, "a.txt"), "utf8")).toBe("one, mine\n");
});

test("an IDE that cannot save stops an edit, but not a read", async ({ box, model, agent }) => {
  box.write({ "a.txt": "one\n" });
  const { view } = await openProject(box, agent, { "ide/save": () => Promise.reject(new Error("Busy")) });
  const chat = await Watcher.create(await view(), { cwd: box.project, mode: "acceptEdits" });
  model.script(call("Read", { file_path: "a.txt" }), edit);
  await chat.turn("Edit");
  expect(outline(chat).slice(1, 3)).toEqual(["Read: done", "Edit: failed"]);
});

test("a selection waits for the tool window, and its lines reach the model", async ({ box, model, agent }) => {
  box.write({ "a.txt": "first\nsecond\nthird\nfourth\n" });
  const { connection, view } = await openProject(box, agent);
  const selection = { path: join(box.project, "a.txt"), lines: { first: 2, last: 3 } };
  await connection.sendNotification("ide/addToChat", selection);
  const added = [];
  const client = await view((each) => each.on("ide/addToChat", (payload) => added.push(payload)));
  await expect.poll(() => added).toEqual([selection]);
  await (await Watcher.create(client, { cwd: box.project })).turn({ text: "Why?", files: [`${selection.path}#L2-3`] });
  expect(lastText(model)).toMatch(/second[\s\S]*third/);
  expect(lastText(model)).not.toMatch(/first|fourth/);
  await expect(client.request("ide/openLink", { url: "file:///etc/passwd" })).rejects.toMatchObject({
    code: "invalid",
  });
});
