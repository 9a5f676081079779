import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Client, toProblem } from "@wavedeck/protocol";
import { builtAgent, type Running, type Sandbox, withClient } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { Promises } from "./promises.ts";
import { lastWords, type Scenario } from "./trial.ts";
import { busyModel } from "./work.ts";

const OWN_MOUNTS = ["--mount", "--map-root-user", "sh", "-c"];
const NO_MOUNTS = "skipped: this system has no mount namespaces for users";

const canMount = (box: Sandbox): boolean =>
  spawnSync("unshare", [...OWN_MOUNTS, 'mount -t tmpfs none "$0"', box.home]).status === 0;

/** Starts the agent with a mount that only it sees. */
const mounted = (box: Sandbox, mount: string): Running & { client: Client } =>
  withClient(
    box.spawn("unshare", [...OWN_MOUNTS, `${mount} && exec "$@"`, "sh", process.execPath, builtAgent, "stdio"]),
  );

export const fullDisk: Scenario = async ({ box, model, dice, full }) => {
  if (!canMount(box)) return NO_MOUNTS;
  const { client, process: child } = mounted(box, 'mount -t tmpfs -o size=64m none "$HOME"');
  const chat = await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions" });
  const home = join(`/proc/${child.pid}/root`, box.home);
  const settings = () => JSON.parse(readFileSync(join(home, ".wave/settings.json"), "utf8"));
  const promises = new Promises("USER_A", dice, ["storage"]);
  await promises.configure(client);
  const rounds = full ? 60 : 3;
  for (let round = 0; round < rounds; round++) {
    model.otherwise("Room again.");
    await chat.turn("Is there room?");
    assert.equal(lastWords(chat.items), "Room again.");
    model.otherwise(busyModel(dice));
    const { bavail, bsize } = statfsSync(home);
    writeFileSync(join(home, "filler"), Buffer.alloc((bavail - dice.below(4)) * bsize));
    for (let write = 0; write < 8; write++) {
      await promises.send(client, chat.sessionId);
      await promises.rename(client, chat.sessionId);
      await promises.configure(client);
    }
    await client.request("session/stop", { sessionId: chat.sessionId });
    rmSync(join(home, "filler"));
    await promises.check(client, settings);
  }
  return `filled ${rounds} times; all ${promises.acknowledged} acknowledged writes are there, and work goes on`;
};

export const readOnlyHome: Scenario = async ({ box }) => {
  if (!canMount(box)) return NO_MOUNTS;
  const { sessionId } = JSON.parse((await box.cli(["run", "Hello", "--json"])).stdout);
  const { client } = mounted(box, 'mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME"');
  assert.equal((await client.request("session/list", { all: true })).data.length, 1);
  const writes = [
    client.request("session/send", { sessionId, prompt: { text: "More" } }),
    client.request("session/rename", { sessionId, title: "Other" }),
    client.request("draft/set", { key: "a", prompt: { text: "Draft" } }),
    client.request("settings/save", { layer: "user", changes: [{ key: "model", action: "set", value: "other" }] }),
  ];
  for (const outcome of await Promise.allSettled(writes)) {
    assert.equal(outcome.status, "rejected");
    assert.match(`${toProblem(outcome.reason).code} ${outcome.reason.message}`, /^storage .*read-only/);
  }
  assert.equal(lastWords((await Watcher.attach(client, sessionId)).items), "OK");
  return "sessions are listed and read, and each write is refused with its cause";
};

export const deletedFolder: Scenario = async ({ box, model, dice, full }) => {
  const { client } = box.stdio();
  const rounds = full ? 50 : 3;
  for (let round = 0; round < rounds; round++) {
    const cwd = join(box.root, `folder-${round}`);
    mkdirSync(cwd);
    const chat = await Watcher.create(client, { cwd, mode: "bypassPermissions" });
    const busy = busyModel(dice);
    const deleteFolder = () => {
      rmSync(cwd, { recursive: true });
      return busy;
    };
    model.otherwise(busy);
    model.script({ calls: [{ name: "Bash", input: { command: "echo made > file" } }] }, deleteFolder);
    await chat.turn("Work");
    // A call that writes a file makes its folders again.
    if (!existsSync(cwd)) await assert.rejects(chat.send("More"), { code: "folderMissing" });
    await client.request("session/move", { sessionId: chat.sessionId, cwd: box.project });
    model.otherwise("Moved.");
    await chat.turn("Go on here");
    assert.equal(lastWords(chat.items), "Moved.");
  }
  return `${rounds} folders deleted under a turn; each session goes on in another`;
};
