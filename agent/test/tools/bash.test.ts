import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { MASK } from "../../src/system/secrets.ts";
import { findShell } from "../../src/system/shell.ts";
import { bench, KEY, windows } from "./bench.ts";

const linux = process.platform === "linux";

function isAlive(pid) {
  if (!linux) return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
  try {
    return !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

async function pidIn(b, name) {
  await expect.poll(() => b.text(name)).toMatch(/^\d+\n/);
  return b.text(name).trim();
}

const expectEnded = (pid) => expect.poll(() => isAlive(pid)).toBe(false);

test("merges the streams in order, and leaves the disk alone", async () => {
  const b = bench();
  const result = await b.bash("echo a; echo b >&2; echo c > /dev/stderr; printf '\\033[31md\\033[0m \\\\'");
  expect(result).toEqual({ outcome: "done", text: "a\nb\nc\nd \\", detail: { exitCode: 0 } });
  expect(b.progress.join("")).toBe(result.text);
  expect(existsSync(b.outputFolder)).toBe(false);
});

test.each([
  ["echo no; exit 3", 3, "no\n\n[The command exited with code 3.]"],
  ["if then", 2, "syntax error"],
  ["no-such-program", 127, "not found"],
  ["kill -9 $$", 137, "code 137"],
  ["echo last; kill 0", undefined, "last\n\n[The command was ended by a signal.]"],
])("reports the failure of %s", async (command, exitCode, text) => {
  const result = await bench().bash(command);
  expect([result.outcome, result.detail?.exitCode]).toEqual(["failed", exitCode]);
  expect(result.text).toContain(text);
});

test.skipIf(windows)("starts afresh in the folder, with the given variables, no terminal and no input", async () => {
  const b = bench({}, { env: { PATH: process.env.PATH, MINE: "1" } });
  await b.bash("cd /; export LEFT=1");
  expect((await b.bash("pwd; cat; [ -t 1 ] || echo none; (: </dev/tty) 2>/dev/null || echo none")).text).toBe(
    `${b.context.cwd}\nnone\nnone`,
  );
  const names = (await b.bash("env")).text.match(/^\w+/gm).filter((name) => !["_", "PWD", "SHLVL"].includes(name));
  expect(names.sort()).toEqual(["GIT_EDITOR", "GIT_TERMINAL_PROMPT", "MINE", "PATH"]);
});

test("says why a command cannot start", async () => {
  const b = bench({ plain: "" });
  expect(() => findShell({ WAVE_SHELL: b.path("none") })).toThrow("WAVE_SHELL");
  expect(findShell({ ...process.env, WAVE_SHELL: "/bin/zsh" })).toMatch(/bash(\.exe)?$/);
  if (linux) expect((await b.bash(`: ${"x".repeat(3_000_000)}`)).text).toContain("longer than the system allows");
  b.context.env = { WAVE_SHELL: b.path("plain") };
  expect((await b.bash("true")).outcome).toBe("failed");
  rmSync(b.context.cwd, { recursive: true });
  expect((await b.bash("true")).text).toContain("no longer exists");
});

test("joins characters and keys that arrive in pieces", async () => {
  const b = bench();
  const wait = "until [ -e go ]; do sleep 0.01; done; rm go";
  const running = b.bash(
    `printf 'a\\344\\270'; ${wait}; printf '\\255${KEY.slice(0, 9)}'; ${wait}; echo ${KEY.slice(9)}`,
  );
  for (const sofar of ["a", "a中"]) {
    await expect.poll(() => b.progress.join("")).toBe(sofar);
    b.put("go", "");
  }
  expect((await running).text).toBe(`a中${MASK}`);
});

test("cuts 50 MB in the middle and keeps it in a private file", async () => {
  const b = bench();
  const { text } = await b.bash(`echo first; echo ${KEY}; yes 123456789 | head -c 50000000; echo last`);
  expect(text).toMatch(/^first\n.*characters left out.*\nlast$/s);
  expect(text.length).toBeLessThan(30_300);
  const file = /whole output is in (.*)\]/.exec(text)[1];
  expect(readFileSync(file).subarray(0, 19).toString()).toBe(`first\n${MASK}\n`);
  expect(statSync(file).size).toBe(50_000_024);
  if (!windows) expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(b.progress.join("").length).toBeLessThan(510_000);
});

test("a background job is read in parts, and its end is news once", async () => {
  const b = bench();
  const command = "echo one; until [ -e go ]; do sleep 0.01; done; echo two; exit 4";
  const { jobId } = (await b.bash(command, { run_in_background: true })).detail;
  const look = async () => (await b.call("BashOutput", { bash_id: jobId })).text;
  await expect.poll(look).toMatch(/is running\.\n\none$/);
  expect(b.workbench.takeJobNews()).toEqual([]);
  b.put("go", "");
  await expect.poll(() => b.jobs).toEqual([[{ id: jobId, command }], []]);
  expect(b.workbench.takeJobNews()).toEqual([expect.stringContaining("exited with code 4")]);
  expect(b.workbench.takeJobNews()).toEqual([]);
  expect(await look()).toMatch(/code 4\.\n\ntwo$/);
  expect((await b.call("BashOutput", { bash_id: "other" })).text).toContain("no job other");
});

test("a job that the user stops is news, and one that the model stops is not", async () => {
  const b = bench();
  const start = async () => (await b.bash("sleep 300", { run_in_background: true })).detail.jobId;
  const [users, models] = [await start(), await start()];
  await b.workbench.stopJob(users);
  expect((await b.call("KillShell", { shell_id: models })).text).toContain("was stopped");
  expect(b.workbench.takeJobNews()).toEqual([`Background job ${users} (sleep 300) was stopped.`]);
  expect(b.jobs.at(-1)).toEqual([]);
});

test("a timeout fails the command", async () => {
  const result = await bench().bash("sleep 300", { timeout: 50 });
  expect(result).toMatchObject({ outcome: "failed", text: expect.stringContaining("timed out after 0.05 s") });
});

test("nothing starts after Stop, or once the workbench is closed", async () => {
  const [stopped, closed] = [bench(), bench()];
  stopped.stop.abort();
  await closed.workbench.dispose();
  expect((await stopped.bash("touch ran")).outcome).toBe("interrupted");
  expect((await closed.bash("touch ran")).outcome).toBe("failed");
  expect([stopped, closed].some((b) => existsSync(b.path("ran")))).toBe(false);
});

describe.skipIf(windows)("process trees", () => {
  test("Stop ends children that ignore it or have left the group, and keeps the output", async () => {
    const b = bench();
    const stubborn = `sh -c 'trap "" TERM; echo $$ > stubborn; sleep 300' &`;
    const running = b.bash(`echo begun; ${stubborn} set -m; sleep 300 >/dev/null & echo $! > apart; wait`);
    const pids = [await pidIn(b, "stubborn"), await pidIn(b, "apart")];
    b.stop.abort();
    expect(await running).toMatchObject({ outcome: "interrupted", text: expect.stringMatching(/^begun\n/) });
    for (const pid of pids) await expectEnded(pid);
  });

  test("a daemon holding stdout delays nothing, can still write, and ends with the workbench", async () => {
    const b = bench();
    const daemon = "until [ -e go ]; do sleep 0.01; done; seq 200000 && touch wrote; sleep 300";
    expect((await b.bash(`(${daemon}) & echo $! > pid; echo started`)).text).toBe("started");
    b.put("go", "");
    await expect.poll(() => existsSync(b.path("wrote"))).toBe(true);
    await b.workbench.dispose();
    await expectEnded(await pidIn(b, "pid"));
  });

  test.each([
    "nohup sleep 300 >/dev/null 2>&1 & echo $! > pid",
    ...(linux ? ["setsid sh -c 'echo $$ > pid; exec sleep 300' &"] : []),
  ])("%s ends with the workbench", async (command) => {
    const b = bench();
    await b.bash(command);
    const pid = await pidIn(b, "pid");
    expect(isAlive(pid)).toBe(true);
    await b.workbench.dispose();
    await expectEnded(pid);
  });

  test.each([
    ["is killed", "wait", true],
    ["simply exits", "true", false],
  ])("the tree ends when the agent %s", async (_, last, kill) => {
    const b = bench();
    const input = { command: `sleep 300 & echo $! > pid; ${last}` };
    const call = JSON.stringify({ name: "Bash", input, cwd: b.context.cwd, outputFolder: b.outputFolder });
    const agent = spawn(process.execPath, ["--import=tsx", join(import.meta.dirname, "owner.ts"), call]);
    onTestFinished(() => void agent.kill());
    const pid = await pidIn(b, "pid");
    if (kill) agent.kill("SIGKILL");
    await expectEnded(pid);
  });
});
