import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { storeSession } from "../src/bench/transcripts.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, call, never, outline, test } from "./fixtures.ts";

/** The list as a view keeps it: fetched once, then changed by events. */
async function liveList(client) {
  const rows = new Map();
  client.on("session/changed", (summary) => rows.set(summary.id, summary));
  client.on("session/removed", ({ sessionId }) => rows.delete(sessionId));
  for (const summary of (await client.request("session/list", {})).data) rows.set(summary.id, summary);
  return () => [...rows.values()];
}

test("what one process does to a session shows in another's list", async ({ box, model, agent, chat }) => {
  const { client, sessionId } = chat;
  const other = box.stdio().client;
  const rows = await liveList(other);
  model.script({ hold: never });
  await chat.send("First words");
  await expect.poll(rows).toMatchObject([{ title: "First words", status: "running" }]);
  await chat.send("/rename  A  better name ");
  await expect.poll(rows).toMatchObject([{ title: "A better name" }]);
  await expect(client.request("session/rename", { sessionId, title: "x".repeat(201) })).rejects.toMatchObject({
    code: "invalid",
  });
  await expect(other.request("session/delete", { sessionId })).rejects.toMatchObject({ code: "locked" });
  await agent.kill("SIGKILL");
  await expect.poll(rows).toMatchObject([{ title: "A better name", status: "idle" }]);
  await box.stdio().client.request("session/delete", { sessionId });
  await expect.poll(rows).toEqual([]);
});

test("a turn that ends off screen is unread until it is shown", async ({ model, chat }) => {
  const { client, sessionId } = chat;
  const rows = await liveList(client);
  await chat.turn("One");
  await expect.poll(rows).toMatchObject([{ status: "idle", unread: true }]);
  await client.request("session/show", { sessionIds: [sessionId] });
  await chat.turn("Two");
  await expect.poll(rows).toMatchObject([{ status: "idle", unread: false }]);
  model.script(call("Bash", { command: "touch a" }));
  await chat.send("Three");
  await expect.poll(rows).toMatchObject([{ status: "waiting", waitingFor: "command" }]);
});

test("a session of run joins the tree when a view opens it, with its file unchanged", async ({
  box,
  agent: { client },
}) => {
  const { sessionId } = JSON.parse((await box.cli(["run", "From a script", "--json"])).stdout);
  const before = readFileSync(box.transcriptPath(sessionId), "utf8");
  expect((await client.request("session/list", {})).data).toEqual([]);
  expect((await client.request("session/list", { all: true })).data).toMatchObject([{ id: sessionId }]);
  await Watcher.attach(client, sessionId);
  expect((await box.stdio().client.request("session/list", {})).data).toMatchObject([{ id: sessionId }]);
  expect(readFileSync(box.transcriptPath(sessionId), "utf8")).toBe(before);
});

test("deleting stops the turn and takes only what no other session uses", async ({ box, model, chat }) => {
  const { client, sessionId } = chat;
  const put = (text) =>
    client.request("attachment/put", { name: "a.txt", mediaType: "text/plain", base64: btoa(text) });
  const [own, shared] = [await put("own"), await put("shared")];
  await (await Watcher.create(client, { cwd: box.project })).turn({ text: "Keep", attachments: [shared] });
  model.script({ hold: never });
  await chat.send({ text: "Drop", attachments: [own, shared] });
  writeFileSync(box.transcriptPath("junk"), "junk");
  for (const id of [sessionId, "junk"]) await client.request("session/delete", { sessionId: id });
  expect((await client.request("session/list", {})).data).toMatchObject([{ title: "Keep" }]);
  expect(readdirSync(join(box.home, ".wave/deck/attachments"))).toEqual([shared.id]);
  await expect(chat.send("Anyone?")).rejects.toMatchObject({ code: "notFound" });
  expect(existsSync(box.transcriptPath(sessionId))).toBe(false);
});

test("a fork ends at the chosen row, also while the original runs", async ({ box, model, chat }) => {
  const { client, sessionId } = chat;
  model.script(call("Glob", { pattern: "*" }), "First.", call("Bash", { command: "touch a" }));
  await chat.turn("One");
  await chat.send("Two");
  await chat.until(() => chat.state.asks[0]);
  const fork = async (row) =>
    Watcher.attach(
      client,
      (await client.request("session/fork", { sessionId, itemId: chat.items[row]?.id })).sessionId,
    );
  expect(outline(await fork(1))).toEqual(["user: One", "Glob: done"]);
  expect(outline(await fork(0))).toEqual([]);
  const reworded = await fork(3);
  expect(await client.request("draft/get", { key: reworded.sessionId })).toEqual({ text: "Two" });
  await reworded.turn("Second thoughts");
  expect(allText(model.requests.at(-1))).toMatch(/First.\nSecond thoughts$/);
  const whole = await fork(99);
  expect(outline(whole).slice(3)).toEqual(["user: Two", "Bash: interrupted"]);
  expect(whole.state).toMatchObject({ title: "One (fork)", cwd: box.project, activity: "idle" });
  expect(chat.state.asks).toHaveLength(1);
});

test("a row far back is found, and paging from it in both directions gives the whole transcript", async ({
  box,
  agent: { client },
}) => {
  const sessionId = storeSession(box, "Long", 2000);
  const find = (text, options = {}) => client.request("session/find", { sessionId, text, ...options });
  expect((await find("RETRY 7", { matchCase: true })).rows).toEqual([]);
  expect((await find("does retry \\d+ work", { regex: true })).rows).toHaveLength(500);
  await expect(find("(", { regex: true })).rejects.toMatchObject({ code: "invalid" });
  await expect(find("(.*.*.*)*\\0", { regex: true })).rejects.toMatchObject({ code: "tooLarge" });
  const { rows } = await find("RETRY 70", { wholeWord: true });
  expect(rows).toMatchObject([{ count: 1 }]);

  let { data, nextCursor, newerCursor } = await client.request("session/around", { sessionId, itemId: rows[0].id });
  expect(data.find(({ id }) => id === rows[0].id).prompt.text).toBe("How does retry 70 work?");
  while (newerCursor) {
    const page = await client.request("session/newer", { sessionId, cursor: newerCursor });
    [data, newerCursor] = [[...data, ...page.data], page.newerCursor];
  }
  while (nextCursor) {
    const page = await client.request("session/items", { sessionId, cursor: nextCursor });
    [data, nextCursor] = [[...page.data, ...data], page.nextCursor];
  }
  const turn = (_, n) => [`How does retry ${n} work?`, "done", "text"];
  expect(data.map((row) => row.prompt?.text ?? row.status ?? row.type)).toEqual(
    Array.from({ length: 500 }, turn).flat(),
  );
});

test("an export is Markdown whose code no output can break out of", async ({ model, chat }) => {
  const { client, sessionId } = chat;
  model.script(call("Bash", { command: "echo '```'" }), "All **done**.");
  await chat.turn("Fix a/b: now");
  const { name, markdown } = await client.request("session/export", { sessionId });
  expect(name).toBe("Fix-a-b-now.md");
  expect(markdown).toContain("> Fix a/b: now\n\n**Bash**\n\n````console\n$ echo '```'\n```\n````\n\nAll **done**.\n");
  const { path } = await client.request("session/export", { sessionId, toFile: true });
  expect(readFileSync(path, "utf8")).toBe(markdown);
});

test("a session whose folder is gone stays readable and can be pointed at another", async ({
  box,
  model,
  agent: { client },
}) => {
  const gone = join(box.root, "gone");
  mkdirSync(gone);
  const first = await Watcher.create(client, { cwd: gone });
  await first.turn("One");
  rmSync(gone, { recursive: true });
  const chat = await Watcher.attach(client, first.sessionId);
  expect([chat.state.folderMissing, chat.items.length]).toEqual([true, 2]);
  await client.request("session/move", { sessionId: chat.sessionId, cwd: box.project });
  expect((await box.cli(["run", "Two", "--continue"])).code).toBe(0);
  expect(allText(model.requests[1])).toMatch(/Folder: .*project[\s\S]*One/);
});

test("a fork has what another process added, and stops short of a later /clear", async ({ box, model, chat }) => {
  const { client, sessionId } = chat;
  await chat.turn("One");
  await client.request("session/detach", { sessionId });
  for (const prompt of ["Two", "/clear"]) await box.cli(["run", prompt, "--resume", sessionId]);
  const { data } = await client.request("session/items", { sessionId });
  const fork = await client.request("session/fork", { sessionId, itemId: data[3].id });
  await (await Watcher.attach(client, fork.sessionId)).turn("Three");
  expect(allText(model.requests.at(-1))).toMatch(/One\nOK\nTwo\nOK\nThree$/);
});

test("a deletion is announced once", async ({ box, chat }) => {
  const { client, sessionId } = chat;
  const rows = await liveList(client);
  const removed = [];
  client.on("session/removed", (session) => removed.push(session.sessionId));
  await chat.turn("Hello");
  await client.request("session/delete", { sessionId });
  // The watch reports files in order, so by this one it has seen the deletion.
  storeSession(box, "Later", 4);
  await expect.poll(rows).toContainEqual(expect.objectContaining({ title: "Later" }));
  expect(removed).toEqual([sessionId]);
});
