import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { builtAgent, withClient } from "../src/harness.ts";
import { nodeArchive, platform, toolPath, withOldNode } from "../src/host-setups.ts";
import { HostView } from "../src/host-view.ts";
import { Watcher } from "../src/watcher.ts";
import { call, lastText } from "./fixtures.ts";
import { test } from "./remote-fixtures.ts";

async function serve(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(url in files ? 200 : 404).end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}

const nodeFolder = dirname(process.execPath);
const posixProfile = `echo Welcome; echo Oops >&2; printf 'no newline'; export PATH="$PATH:${nodeFolder}" FROM_PROFILE=yes\n`;

test.for([
  ["bash", { ".bashrc": `echo Hello; case $- in *i*) ;; *) return;; esac\nread answer\n${posixProfile}` }],
  ["zsh", { ".zshenv": "printf Hello\n", ".zshrc": posixProfile }],
  ["fish", { ".config/fish/config.fish": `echo Hello\nif status is-interactive\n${posixProfile}end\n` }],
] as const)(
  "Node and variables are found through a noisy %s profile",
  async ([shell, files], { box, model, sshd, view, skip }) => {
    skip(!toolPath(shell), `${shell} is not installed.`);
    withOldNode(box, sshd);
    sshd.env.SHELL = toolPath(shell);
    writeFileSync(join(sshd.home, ".profile"), ". ~/.bashrc\n", { flag: "a" });
    box.write(files, sshd.home);
    // Otherwise fish starts to index the manual pages, and outlives the test.
    for (const cache of [".local/share", ".cache"])
      mkdirSync(join(sshd.home, cache, "fish/generated_completions"), { recursive: true });
    expect(await view.connect()).toMatchObject({ state: "connected" });
    model.script(call("Bash", { command: "echo profile=$FROM_PROFILE" }));
    await (await Watcher.create(await view.open(), { cwd: sshd.project, mode: "bypassPermissions" })).turn("Go");
    expect(lastText(model)).toContain("profile=yes");
  },
);

test("Node is installed only once the user agrees, and only with the right checksum", async ({ box, sshd }) => {
  withOldNode(box, sshd);
  // A profile that becomes another shell must not hold up the search.
  writeFileSync(join(sshd.home, ".profile"), "case $- in *i*) exec sh;; esac\n", { flag: "a" });
  const { name, archive } = nodeArchive(box);
  const [path, sums] = [`/${process.version}/${name}.tar.gz`, `/${process.version}/SHASUMS256.txt`];
  const files = { [path]: archive, [sums]: `${"0".repeat(64)}  ${name}.tar.gz\n` };
  const mirror = await serve(files);
  box.env.NODEJS_ORG_MIRROR = mirror.url;
  const view = new HostView(box.stdio().client, sshd.alias);

  const offer = await view.connect();
  expect(offer).toMatchObject({
    state: "needsNode",
    found: "v18.19.0",
    version: process.version,
    url: mirror.url + path,
  });
  const run = await box.cli(["run", "Hi", "--host", sshd.alias, "--cwd", "project"]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("only Node.js v18.19.0") });
  expect(mirror.asked).toEqual([]);

  expect((await view.connect({ installNode: true })).problem.message).toContain("checksum");
  expect(existsSync(offer.folder)).toBe(false);

  files[sums] += `${createHash("sha256").update(archive).digest("hex")}  ${name}.tar.gz\n`;
  files[sums] = files[sums].replace(".tar.gz", ".tar.xz");
  expect(await view.connect({ installNode: true })).toMatchObject({ state: "connected" });
  expect(view.statuses.map((status) => status.stage)).toContain("installingNode");
  expect(existsSync(join(offer.folder, "node"))).toBe(true);
  await expect.poll(() => globSync(".wave/deck/remote/builds/draft.*", { cwd: sshd.home })).toEqual([]);
});

test("a package made for another platform fetches the host's ripgrep here, and checks it", async ({ box, sshd }) => {
  const name = `@vscode/ripgrep-${platform}`;
  const [folder, source] = [join(box.root, "laptop"), dirname(builtAgent)];
  cpSync(source, folder, { recursive: true, filter: (path) => !/(webview|\.v8)$/.test(path) && !path.endsWith(name) });
  cpSync(join(source, "node_modules", name), join(box.root, "package"), { recursive: true });
  const archive = execFileSync("tar", ["-czf", "-", "package"], { cwd: box.root, maxBuffer: 2 ** 26 });
  const build = JSON.parse(readFileSync(join(folder, "build.json"), "utf8"));
  const { version } = build.helpers[name];
  const files = { "/rg.tgz": archive };
  const registry = await serve(files);
  const versions = { [version]: { name, version, dist: { tarball: `${registry.url}/rg.tgz` } } };
  for (const slash of ["%2f", "%2F"]) files[`/${name.replace("/", slash)}`] = JSON.stringify({ name, versions });
  box.write({ ".npmrc": `registry=${registry.url}\nupdate-notifier=false\n` }, box.home);
  const agent = withClient(box.spawn(process.execPath, [join(folder, "wavedeck.js"), "stdio"]));
  const view = new HostView(agent.client, sshd.alias);

  // This archive is not the one in the lockfile.
  expect((await view.connect()).problem).toEqual({ code: "hostSetup", message: expect.stringContaining("checksum") });
  build.helpers[name].integrity = `sha512-${createHash("sha512").update(archive).digest("base64")}`;
  writeFileSync(join(folder, "build.json"), JSON.stringify(build));
  expect(await view.connect()).toMatchObject({ state: "connected" });
  box.write({ "found.txt": "" }, sshd.project);
  expect(await (await view.open()).request("file/search", { cwd: sshd.project, query: "fo" })).toEqual(["found.txt"]);
});

test("the plugin's copy, with every platform's helpers and no file modes, sends the host's own", async ({
  box,
  sshd,
}) => {
  const folder = join(box.root, "plugin");
  cpSync(dirname(builtAgent), folder, { recursive: true, filter: (path) => !/(webview|\.v8)$/.test(path) });
  const { helpers } = JSON.parse(readFileSync(join(folder, "build.json"), "utf8"));
  for (const name of Object.keys(helpers)) box.write({ LICENSE: "" }, join(folder, "node_modules", name));
  for (const path of globSync("node_modules/*/*/bin/*", { cwd: folder })) chmodSync(join(folder, path), 0o644);
  const agent = withClient(box.spawn(process.execPath, [join(folder, "wavedeck.js"), "stdio"]));
  const view = new HostView(agent.client, sshd.alias);
  await view.connect();
  const [modules] = globSync(".wave/deck/remote/builds/*/node_modules", { cwd: sshd.home });
  expect(globSync("*/*", { cwd: join(sshd.home, modules) }).sort()).toEqual([
    "@lydell/node-pty",
    `@lydell/node-pty-${platform}`,
    `@vscode/ripgrep-${platform}`,
  ]);
  expect(view.statuses.map((status) => status.stage)).not.toContain("downloadingTools");
  box.write({ "found.txt": "" }, sshd.project);
  expect(await (await view.open()).request("file/search", { cwd: sshd.project, query: "fo" })).toEqual(["found.txt"]);
});

test("a host whose folder cannot be written says so", async ({ box, sshd, view }) => {
  box.write({ ".wave": "a file" }, sshd.home);
  const { problem, retryAt } = await view.connect();
  expect([problem.code, retryAt]).toEqual(["hostSetup", undefined]);
  expect(problem.message).toContain("Not a directory");
});
