import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { Secrets } from "../../src/system/secrets.ts";
import { builtInTools as tools } from "../../src/tools/index.ts";
import { Workbench } from "../../src/tools/workbench.ts";

export const KEY = "sk-test-0123456789abcdef";
export const windows = process.platform === "win32";

/** A scratch project with a session's tools on it. */
export function bench(files = {}, overrides = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "wavedeck-tools-")));
  const cwd = join(root, "project");
  const outputFolder = join(root, "output");
  mkdirSync(cwd);
  const jobs = [];
  const progress = [];
  const stop = new AbortController();
  const workbench = new Workbench({ outputFolder, onJobs: (running) => jobs.push(running) });
  const context = {
    cwd,
    env: process.env,
    signal: stop.signal,
    secrets: new Secrets([KEY]),
    workbench,
    hiddenFiles: () => () => false,
    mayRead: async () => true,
    progress: (text) => progress.push(text),
    ...overrides,
  };
  onTestFinished(async () => {
    await workbench.dispose();
    rmSync(root, { recursive: true, force: true });
  });

  const path = (name) => join(context.cwd, name);
  const put = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) put(name, content);

  const prepare = async (name, input) => {
    const tool = tools.find((each) => each.name === name);
    return tool.prepare(tool.schema.parse(input), context);
  };
  const call = (name, input) =>
    prepare(name, input)
      .then((prepared) => prepared.run())
      .then(
        (result) => ({ outcome: "done", ...result }),
        (error) => ({ outcome: "failed", text: error.message }),
      );
  return {
    root,
    outputFolder,
    context,
    workbench,
    jobs,
    progress,
    stop,
    path,
    put,
    prepare,
    call,
    bytes: (name) => readFileSync(path(name)),
    text: (name) => readFileSync(path(name), "utf8"),
    read: (file_path, range) => call("Read", { file_path, ...range }),
    write: (file_path, content) => call("Write", { file_path, content }),
    edit: (file_path, old_string, new_string, replace_all) =>
      call("Edit", { file_path, old_string, new_string, replace_all }),
    bash: (command, options) => call("Bash", { command, ...options }),
  };
}
