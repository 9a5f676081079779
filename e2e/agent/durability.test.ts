import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { builtAgent, withClient } from "../src/harness.ts";
import { Watcher } from "../src/watcher.ts";
import { allText, call, entriesOf, gate, never, outline, test } from "./fixtures.ts";

test("a kill during a call loses no message, and the call is not run again", async ({ box, model, agent, chat }) => {
  await chat.client.request("session/configure", { sessionId: chat.sessionId, mode: "bypassPermissions" });
  model.script(call("Bash", { command: "echo run >> runs; echo started; sleep 600" }));
  await chat.send("Go");
  await chat.until(() => chat.items[1]?.text.includes("started"));
  await chat.send("Queued");
  await agent.kill("SIGKILL");

  const again = await Watcher.attach(box.stdio().client, chat.sessionId);
  expect(outline(again)).toEqual(["user: Go", "Bash: interrupted", "notice: interrupted"]);
  expect(again.state).toMatchObject({ activity: "idle", queue: [{ prompt: { text: "Queued" } }] });
  await again.turn("Go on");
  expect(outline(again).slice(3)).toEqual(["user: Go on", "text: OK", "user: Queued", "text: OK"]);
  expect(allText(model.requests[1])).toContain("not run again");
  expect(readFileSync(join(box.project, "runs"), "utf8")).toBe("run\n");
});

test("a half-written line is dropped, and a bad line in the middle is reported", async ({ box, model }) => {
  model.script(call("Glob", { pattern: "*" }));
  const { sessionId } = JSON.parse((await box.cli(["run", "One", "--json"])).stdout);
  const path = box.transcriptPath(sessionId);
  appendFileSync(path, '{"type":"user","id":"x","prom');
  expect((await box.cli(["run", "Two", "--continue"])).code).toBe(0);
  expect(entriesOf(path).filter(({ type }) => type === "user")).toHaveLength(2);

  writeFileSync(path, readFileSync(path, "utf8").replace('{"type":"result"', "\0\0garbage"));
  const chat = await Watcher.attach(box.stdio().client, sessionId);
  await chat.turn("Three");
  expect(outline(chat)).toEqual([
    "user: One",
    "Glob: interrupted",
    "notice: damaged",
    "text: OK",
    "user: Two",
    "text: OK",
    "user: Three",
    "text: OK",
  ]);
});

test("a second process is refused at once, watches, and takes over when the first ends", async ({
  box,
  model,
  chat,
}) => {
  const reply = gate();
  model.script({ text: "First.", hold: reply.opened });
  await chat.send("One");
  await model.request(0);
  const refused = await box.cli(["run", "Two", "--resume", chat.sessionId]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("Another Wavedeck process") });

  const other = await Watcher.attach(box.stdio().client, chat.sessionId);
  expect(other.state.activity).toBe("elsewhere");
  reply.open();
  await other.idle();
  await other.turn("Two");
  await chat.turn("Three");
  expect(model.requests[2].messages.slice(1).map(({ text }) => text)).toEqual(["One", "First.", "Two", "OK", "Three"]);
  expect(outline(chat)).toHaveLength(6);
});

test("the lock of a killed process is free at once", async ({ box, model, agent, chat }) => {
  model.script({ hold: never });
  await chat.send("One");
  await model.request(0);
  await agent.kill("SIGKILL");
  expect(await box.cli(["run", "Two", "--resume", chat.sessionId])).toMatchObject({ code: 0, stdout: "OK\n" });
});

test.skipIf(process.platform === "win32")(
  "a full disk refuses the message and keeps the transcript",
  async ({ box, model }) => {
    const { client } = withClient(
      box.spawn("bash", ["-c", 'ulimit -f 16; exec "$@"', "-", process.execPath, builtAgent, "stdio"]),
    );
    const chat = await Watcher.create(client, { cwd: box.project });
    await chat.turn("Small");
    const before = readFileSync(box.transcriptPath(chat.sessionId), "utf8");
    await expect(chat.send("large ".repeat(5000))).rejects.toMatchObject({ code: "storage" });
    expect(readFileSync(box.transcriptPath(chat.sessionId), "utf8")).toBe(before);

    model.script("large ".repeat(5000));
    await chat.turn("Say a lot");
    expect(outline(chat).at(-1)).toBe("notice: storage");
    await chat.turn("Small again");
    expect(outline(chat).at(-1)).toBe("text: OK");
    expect(entriesOf(box.transcriptPath(chat.sessionId)).filter(({ type }) => type === "user")).toHaveLength(3);
  },
);

test("bad files are marked and never stop the list, which is paged and private", async ({ box, agent: { client } }) => {
  const ids = [];
  for (const text of ["a", "b", "c"]) {
    const chat = await Watcher.create(client, { cwd: box.project });
    await chat.turn(text);
    ids.push(chat.sessionId);
  }
  writeFileSync(box.transcriptPath("junk"), Buffer.alloc(100_000, 0xff));
  writeFileSync(box.transcriptPath("future"), '{"type":"session","version":99,"cwd":"/","at":1}\n');
  const first = await client.request("session/list", { limit: 3 });
  const second = await client.request("session/list", { limit: 3, cursor: first.nextCursor });
  expect(second.nextCursor).toBeNull();
  const rows = [...first.data, ...second.data].map(({ title, problem }) => problem?.code ?? title);
  expect(rows.sort()).toEqual(["a", "b", "c", "damaged", "newerFormat"]);
  await expect(client.request("session/attach", { sessionId: "future" })).rejects.toMatchObject({
    code: "newerFormat",
  });
  if (process.platform !== "win32") {
    expect(statSync(box.transcriptPath(ids[0])).mode & 0o777).toBe(0o600);
    expect(statSync(dirname(dirname(box.transcriptPath(ids[0])))).mode & 0o777).toBe(0o700);
  }
});
