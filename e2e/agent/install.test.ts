import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { finished, repositoryRoot } from "../src/harness.ts";
import { call, lastText, test } from "./fixtures.ts";

/** npm gets the machine's network settings, but a home and a cache of its own. */
const network = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => /proxy$|cert|^npm_config_(registry|cafile|userconfig)$/i.test(name)),
);

async function run(box, command, ...args) {
  const result = await finished(box.spawn(command, args, { ...network, npm_config_cache: join(box.root, "cache") }));
  expect(result.code, result.stderr).toBe(0);
  return result.stdout;
}

/** The working tree as a repository of its own, with nothing installed or built. */
async function freshClone(box) {
  const clone = join(box.root, "clone");
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: repositoryRoot,
  });
  for (const file of String(files).split("\0")) {
    if (file && existsSync(join(repositoryRoot, file))) cpSync(join(repositoryRoot, file), join(clone, file));
  }
  const git = (...args) =>
    run(box, "git", "-C", clone, "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "Snapshot");
  return clone;
}

async function installAndUse(box, model, source) {
  const prefix = join(box.root, "global");
  await run(box, "npm", "install", "--global", "--prefix", prefix, "--no-audit", source);
  const wavedeck = join(prefix, "bin/wavedeck");
  box.write({ "a.txt": "needle" });
  model.script(call("Grep", { pattern: "needle" }));
  expect(await run(box, wavedeck, "run", "Search")).toBe("OK\n");
  expect(lastText(model)).toContain("a.txt");
  for await (const line of box.spawn(wavedeck, ["--no-open", "--port", "0"]).process.stdout) {
    expect(await (await fetch(String(line).trim())).text()).toContain("<script");
    return;
  }
  expect.unreachable("wavedeck printed no address");
}

const slow = { timeout: 600_000, skip: process.platform === "win32" };

test("a global install of the packed tarball works", slow, async ({ box, model }) => {
  await run(box, "npm", "pack", await freshClone(box), "--pack-destination", box.home);
  await installAndUse(
    box,
    model,
    join(
      box.home,
      readdirSync(box.home).find((name) => name.endsWith(".tgz")),
    ),
  );
});

test("a global install from a git URL works", slow, async ({ box, model }) => {
  await installAndUse(box, model, `git+${pathToFileURL(await freshClone(box))}`);
});
