import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { gitIn, repositoryIn } from "../src/repository.ts";
import { Watcher } from "../src/watcher.ts";
import { call, lastText, outline, test } from "./fixtures.ts";

async function inWorktree(box, client, worktree = {}) {
  const chat = await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions", worktree });
  const { cwd } = chat.state;
  const ask = (method, params = {}) => client.request(method, { sessionId: chat.sessionId, ...params });
  return { chat, ask, cwd, git: gitIn(box, cwd), write: (files) => box.write(files, cwd), ...chat.state.worktree };
}

const text = (...path) => readFileSync(join(...path), "utf8");

test("a worktree starts from the chosen branch with the local files, and the main checkout is out of reach", async ({
  box,
  model,
  agent,
}) => {
  const git = repositoryIn(box, {
    "a.txt": "main\n",
    ".gitignore": ".env\nbuild\n",
    ".worktreeinclude": ".env\nnotes.txt\n",
  });
  git("switch", "--create", "feature");
  box.write({ "a.txt": "feature\n" });
  git("commit", "--all", "--message=Feature");
  git("switch", "main");
  box.write({ ".env": "A=1", "build/out": "", "notes.txt": "", ".wave/settings.local.json": "{}" });
  const branches = await agent.client.request("worktree/branches", { cwd: box.project });
  expect(branches).toMatchObject({
    current: "main",
    branches: expect.arrayContaining(["main", "feature"]),
    hasCommits: true,
  });

  const tree = await inWorktree(box, agent.client, { base: "feature" });
  expect(tree).toMatchObject({
    repository: box.project,
    base: "feature",
    branch: expect.stringMatching(/^worktree-\w+-\w+-\w+$/),
  });
  expect(readdirSync(tree.cwd).sort()).toEqual([".env", ".git", ".gitignore", ".wave", ".worktreeinclude", "a.txt"]);
  expect([text(tree.cwd, "a.txt"), tree.git("status", "--porcelain")]).toEqual(["feature\n", ""]);

  const stray = join(box.project, "b.txt");
  model.script(
    call("Write", { file_path: stray, content: "x" }),
    call("Bash", { command: `echo x > ${stray}` }),
    call("Write", { file_path: "b.txt", content: "x" }),
  );
  await tree.chat.turn("Go");
  expect(outline(tree.chat).slice(1, 4)).toEqual(["Write: refused", "Bash: refused", "Write: done"]);
  expect(model.requests[1].messages.at(-1).text).toContain(join(tree.cwd, "b.txt"));
  expect(existsSync(stray)).toBe(false);
  expect((await agent.client.request("session/list", {})).data).toMatchObject([
    { worktree: { repository: box.project } },
  ]);
});

test("with no repository, no commit or no such branch there is an error, and no session in the main checkout", async ({
  box,
  model,
  agent: { client },
}) => {
  expect(await client.request("worktree/branches", { cwd: box.project })).toBeNull();
  expect(await box.cli(["run", "Go", "--worktree"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a git repository"),
  });
  expect((await box.cli(["run", "Go", "--worktree"], { env: { PATH: box.home } })).stderr).toContain(
    "git is not installed",
  );
  gitIn(box)("init", "--initial-branch=main");
  expect(await client.request("worktree/branches", { cwd: box.project })).toMatchObject({ hasCommits: false });
  await expect(inWorktree(box, client)).rejects.toThrow(/no commit yet/);
  const git = repositoryIn(box, { "a.txt": "" });
  await expect(inWorktree(box, client, { base: "--force" })).rejects.toMatchObject({ code: "notFound" });
  expect((await box.cli(["run", "Go", "--worktree"], { env: { WAVE_MODEL: undefined } })).code).toBe(1);
  expect([git("branch", "--format=%(refname:short)"), model.requests.length]).toEqual(["main", 0]);
  git("switch", "--detach");
  expect(await client.request("worktree/branches", { cwd: box.project })).toMatchObject({ current: null });
  expect(await inWorktree(box, client, { base: "HEAD" })).toMatchObject({ base: null });
});

test("the setup command runs before the first turn, and its failure keeps the message", async ({
  box,
  model,
  agent,
}) => {
  repositoryIn(box, { "a.txt": "" });
  box.writeSettings({ worktree: { setup: "echo installed > deps" } });
  model.script(call("Read", { file_path: "deps" }));
  const { cwd } = JSON.parse((await box.cli(["run", "Go", "--worktree", "--json"])).stdout);
  expect([cwd.startsWith(join(box.home, ".wave/deck")), lastText(model)]).toEqual([
    true,
    expect.stringContaining("installed"),
  ]);

  box.writeSettings({ worktree: { setup: "echo no network; exit 1" } });
  const { chat, ask } = await inWorktree(box, agent.client);
  await chat.turn("My task");
  expect(outline(chat)).toEqual(["shell", "notice: setupFailed"]);
  expect(chat.state).toMatchObject({ title: "My task", queue: [{ prompt: { text: "My task" } }] });
  await ask("queue/steer", { id: chat.state.queue[0].id });
  await chat.until(() => outline(chat).at(-1) === "text: OK");
});

test("work is committed and merged, and a conflict or a dirty checkout changes nothing", async ({ box, agent }) => {
  const git = repositoryIn(box, { "a.txt": "a\n", "b.txt": "b\n" });
  const tree = await inWorktree(box, agent.client);
  await tree.chat.turn("Hi");
  tree.write({ "a.txt": "theirs\n" });
  await expect(tree.ask("worktree/merge")).rejects.toMatchObject({ code: "dirty" });
  await tree.ask("worktree/commit", { message: "--amend $(x)" });
  expect(tree.git("log", "--format=%s")).toBe("--amend $(x)\nFirst");
  await expect(tree.ask("worktree/commit", { message: "Again" })).rejects.toThrow(/nothing to commit/);

  box.write({ "a.txt": "ours\n" });
  for (const method of ["worktree/merge", "worktree/apply"])
    await expect(tree.ask(method)).rejects.toMatchObject({ code: "dirty" });
  git("commit", "--all", "--message=Ours");
  const head = git("rev-parse", "HEAD");
  for (const method of ["worktree/merge", "worktree/apply"])
    await expect(tree.ask(method)).rejects.toThrow(/Both sides changed a\.txt/);
  expect([git("rev-parse", "HEAD"), git("status", "--porcelain"), text(box.project, "a.txt")]).toEqual([
    head,
    "",
    "ours\n",
  ]);

  box.write({ "a.txt": "a\n", "b.txt": "ours\n" });
  git("commit", "--all", "--message=Elsewhere");
  await tree.ask("worktree/merge");
  expect([text(box.project, "a.txt"), text(box.project, "b.txt"), git("status", "--porcelain")]).toEqual([
    "theirs\n",
    "ours\n",
    "",
  ]);

  git("switch", "--create", "other");
  tree.write({ "c.txt": "c" });
  await tree.ask("worktree/commit", { message: "More" });
  await tree.ask("worktree/merge");
  expect([git("show", "main:c.txt"), existsSync(join(box.project, "c.txt"))]).toEqual(["c", false]);
});

test("applying brings uncommitted work to the main checkout, and replaces no untracked file", async ({
  box,
  agent,
}) => {
  const git = repositoryIn(box, { "a.txt": "a\n" });
  const tree = await inWorktree(box, agent.client);
  tree.write({ "a.txt": "changed\n", "new.bin": Buffer.from([0, 255]) });
  box.write({ "new.bin": "mine" });
  await expect(tree.ask("worktree/apply")).rejects.toThrow(/new\.bin/);
  expect([text(box.project, "a.txt"), text(box.project, "new.bin")]).toEqual(["a\n", "mine"]);
  rmSync(join(box.project, "new.bin"));
  await tree.ask("worktree/apply");
  for (const each of [git, tree.git]) expect(each("status", "--porcelain")).toBe("M a.txt\n?? new.bin");
});

test("deleting lists what would go, takes only the session's own branch, and can be undone whole", async ({
  box,
  agent: { client },
}) => {
  const git = repositoryIn(box, { "a.txt": "a\n", ".gitignore": ".env\n" });
  const tree = await inWorktree(box, client);
  await tree.chat.turn("Keep me");
  tree.write({ "a.txt": "committed\n" });
  tree.git("commit", "--all", "--message=Unmerged");
  tree.git("branch", "sibling", "main");
  tree.write({ "a.txt": "staged\n" });
  tree.git("add", "a.txt");
  tree.write({ "a.txt": "unstaged\n", ".env": "secret" });
  box.write({ "outside/precious": "x" }, box.root);
  symlinkSync(join(box.root, "outside"), join(tree.cwd, "link"));
  expect(await tree.ask("worktree/status")).toEqual({
    uncommitted: { count: 2, names: ["a.txt", "link"] },
    unmerged: { count: 1, names: [expect.stringContaining("Unmerged")] },
    ignored: { count: 1, names: [".env"] },
    shared: false,
  });

  expect(await tree.ask("session/delete")).toEqual({ restorable: true });
  expect([
    existsSync(tree.cwd),
    git("branch", "--format=%(refname:short)"),
    git("worktree", "list").split("\n").length,
  ]).toEqual([false, "main\nsibling", 1]);
  git("gc", "--prune=now");
  expect(await client.request("trash/list", {})).toMatchObject([{ title: "Keep me" }]);
  await tree.ask("trash/restore");
  expect([
    text(tree.cwd, "a.txt"),
    text(tree.cwd, ".env"),
    tree.git("show", ":a.txt"),
    tree.git("show", "HEAD:a.txt"),
  ]).toEqual(["unstaged\n", "secret", "staged", "committed"]);
  expect(outline(await Watcher.attach(client, tree.chat.sessionId))).toContain("user: Keep me");

  await tree.ask("session/delete");
  const receipt = join(box.home, ".wave/deck/trash", tree.chat.sessionId, "receipt.json");
  writeFileSync(receipt, JSON.stringify({ ...JSON.parse(text(receipt)), deletedAt: Date.now() - 31 * 86_400_000 }));
  expect(await client.request("trash/list", {})).toEqual([]);
  expect([existsSync(receipt), git("for-each-ref", "refs/wavedeck"), text(box.root, "outside/precious")]).toEqual([
    false,
    "",
    "x",
  ]);
});

test("a worktree stays while a fork uses it, and one that is already gone does not block deleting", async ({
  box,
  agent: { client },
}) => {
  const git = repositoryIn(box, { "a.txt": "" });
  const tree = await inWorktree(box, client);
  await tree.chat.turn("Hi");
  const fork = await tree.ask("session/fork");
  expect(await tree.ask("worktree/status")).toMatchObject({ shared: true });
  expect(await tree.ask("session/delete")).toEqual({ restorable: false });
  expect(existsSync(tree.cwd)).toBe(true);
  rmSync(tree.cwd, { recursive: true });
  expect((await client.request("session/delete", fork)).warning).toContain("already gone");
  expect(git("branch", "--format=%(refname:short)")).toBe("main");
});

test("applying stops before it could go halfway or bring in another branch's work", async ({
  box,
  agent: { client },
}) => {
  const git = repositoryIn(box, { "a.txt": "a\n" });
  const tree = await inWorktree(box, client);
  tree.write({ "a.txt": "changed\n", "notes/x": "x" });
  box.write({ notes: "a file" });
  await expect(tree.ask("worktree/apply")).rejects.toThrow(/notes is in the way/);
  tree.git("commit", "--all", "--message=Feature");
  const onTop = await inWorktree(box, client, { base: tree.branch });
  await expect(onTop.ask("worktree/apply")).rejects.toThrow(/lacks commits/);
  expect(git("status", "--porcelain")).toBe("?? notes");

  await (await Watcher.create(client, { cwd: tree.cwd })).turn("Opened as a project");
  expect(await tree.ask("session/delete")).toEqual({ restorable: false });
  expect(await onTop.ask("session/delete")).toEqual({ restorable: true });
  expect(text(tree.cwd, "notes/x")).toBe("x");
});
