import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { allRows } from "../src/stress/trial.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, call, lastText, test } from "./fixtures.ts";

/** Each holds what one release left on disk. Never change one: a later release must open it as it is. */
const samples = join(import.meta.dirname, "../samples");

function unpack(name, box, model) {
  const values = {
    root: JSON.stringify(box.root).slice(1, -1),
    encodedRoot: box.root.slice(1).replaceAll("/", "-"),
    model: model.url,
    origin: new URL(model.url).origin,
    now: Date.now(),
  };
  const text = readFileSync(join(samples, name), "utf8");
  const sample = JSON.parse(text.replace(/\{(root|encodedRoot|model|origin|now)\}/g, (_, key) => values[key]));
  box.write(sample.files, box.root);
  return sample;
}

test.skipIf(process.platform === "win32").for(readdirSync(samples))("%s opens whole", async (name, { box, model }) => {
  const { sessionId, deletedId, rows } = unpack(name, box, model);
  const { client } = box.stdio({ WAVE_BASE_URL: undefined, WAVE_MODEL: undefined });
  const cwd = box.project;

  const chat = await Watcher.attach(client, sessionId);
  expect(await allRows(client, sessionId)).toMatchObject([...rows, { problem: { code: "interrupted" } }]);
  expect(chat.state).toMatchObject({
    title: "Every kind of entry",
    model: { provider: "sample" },
    todos: [{ content: "Count" }],
    queue: [{ prompt: { text: "Queued" } }],
  });
  const delegated = rows.find(({ name }) => name === "Agent");
  expect(await client.request("session/steps", { sessionId, itemId: delegated.id })).toContainEqual(
    expect.objectContaining({ name: "Read", status: "done" }),
  );
  await client.request("changes/undo", { sessionId, paths: [join(cwd, "a.txt")] });
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("one\n");

  await client.request("queue/take", { sessionId, id: chat.state.queue[0].id });
  model.script(call("Bash", { command: "echo $SAMPLE sample-token-0000" }));
  await chat.turn("/notes:release");
  expect(model.requests[0].headers["x-api-key"]).toBe("sample-key-0000");
  for (const part of ["A summary.", "Write release notes."]) expect(allText(model.requests[0])).toContain(part);
  expect(lastText(model)).toContain("trusted [key hidden]");

  const draft = await client.request("draft/get", { key: "new" });
  const { base64 } = await client.request("attachment/get", { id: draft.attachments[0].id });
  expect([draft.text, atob(base64)]).toEqual(["Unsent 草稿", "Attached words\n"]);
  expect(await client.request("preference/get", {})).toEqual({ theme: "dark" });
  expect(await client.request("folder/recent", {})).toEqual([cwd]);
  expect((await client.request("memory/list", { cwd })).notes).toContainEqual(
    expect.objectContaining({ title: "Uses pnpm" }),
  );
  expect(JSON.stringify(await client.request("host/list", {}))).toContain("me@build.invalid");

  await client.request("trash/restore", { sessionId: deletedId });
  const { state } = await Watcher.attach(client, deletedId);
  expect([state.title, readFileSync(join(state.cwd, "kept.txt"), "utf8")]).toEqual(["Deleted work", "Uncommitted\n"]);
});
