import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { withWavedeck } from "../src/host-setups.ts";
import { HostView } from "../src/host-view.ts";
import { Watcher } from "../src/watcher.ts";
import { outline } from "./fixtures.ts";
import { test } from "./remote-fixtures.ts";

const hostsOf = async (client) =>
  (await client.request("host/list", {})).map(({ host, source }) => `${source} ${host}`);

test("hosts come from the SSH config with its includes, and from typing", async ({ agent: { client }, box }) => {
  expect(await hostsOf(client)).toEqual([]);
  box.write(
    {
      ".ssh/config": `\uFEFFInclude conf.d/* "~/my hosts" missing\r\nhost=one "two" # three\r\n\tHostName other\r\nHost *.corp !no web? -oX\r\n#Host four\r\nHost "odd\r\nMatch all\r\n  HOST\t构建机`,
      ".ssh/conf.d/b": "Host b one\nInclude config\n",
      ".ssh/conf.d/a": "Host a\n",
      ".ssh/conf.d/folder/c": "Host c\n",
      "my hosts": "Host mine\n",
    },
    box.home,
  );
  const configured = ["a", "b", "one", "mine", "two", "构建机"].map((host) => `config ${host}`);
  for (const host of [" ssh me@box.lan:2222 ", "[::1]", "one", "me@box.lan:2222"])
    await client.request("host/add", { host });
  expect(await hostsOf(box.stdio().client)).toEqual([...configured, "typed me@box.lan:2222", "typed [::1]"]);
  await client.request("host/forget", { host: "[::1]" });
  await expect(client.request("host/forget", { host: "one" })).rejects.toMatchObject({ code: "invalid" });
  await expect(client.request("host/connect", { host: "[::1]" })).rejects.toMatchObject({ code: "notFound" });
  for (const host of ["-oProxyCommand=true", "-v", "me@-v", "a b", "a;b", "$(a)@b", "a:0", "a:99999", "a\nb"])
    await expect(client.request("host/add", { host }), host).rejects.toMatchObject({ code: "invalid" });
  expect(await hostsOf(client)).toEqual([...configured, "typed me@box.lan:2222"]);
});

test("a password prompt and an unknown or changed key each fail at once, and say what to do", async ({
  box,
  sshd,
  view,
}) => {
  const known = join(box.home, ".ssh/known_hosts");
  const trusted = readFileSync(known, "utf8");
  const failure = (code, advice) => ({ state: "failed", problem: { code, message: expect.stringContaining(advice) } });

  writeFileSync(known, "");
  expect(await view.connect()).toEqual(failure("hostKeyUnknown", "`ssh devbox`"));
  expect(readFileSync(known, "utf8")).toBe("");

  writeFileSync(known, `[127.0.0.1]:${sshd.port} ${readFileSync(join(box.home, ".ssh/id_ed25519.pub"))}`);
  expect(await view.connect()).toEqual(failure("hostKeyChanged", `${known}:1`));

  writeFileSync(known, trusted);
  writeFileSync(sshd.path("authorized_keys"), "");
  writeFileSync(sshd.path("sshd_config"), `PasswordAuthentication yes\n${readFileSync(sshd.path("sshd_config"))}`);
  expect(await view.connect()).toEqual(failure("hostLogin", "(publickey,password)"));
  expect(sshd.connections).toBe(3);
});

test("a host that does not answer holds up no local work, and is tried again until it is disconnected", async ({
  box,
  sshd,
  view,
}) => {
  const { local, host } = view;
  sshd.network = "silent";
  await local.request("host/connect", { host });
  await expect.poll(() => sshd.connections).toBe(1);
  const chat = await Watcher.create(local, { cwd: box.project });
  await chat.turn("Hi");
  expect(outline(chat)).toEqual(["user: Hi", "text: OK"]);
  expect(await hostsOf(local)).toEqual(["config devbox"]);

  sshd.network = "refusing";
  sshd.drop();
  await expect.poll(() => sshd.connections).toBeGreaterThan(1);
  expect(await view.until("failed")).toMatchObject({
    problem: { code: "hostUnreachable" },
    retryAt: expect.any(Number),
  });
  await local.request("host/disconnect", { host });
  expect(await box.stdio().client.request("host/list", {})).toMatchObject([{ status: { state: "off" } }]);
});

test("a WSL distribution is a host, started through wsl.exe", async ({ box, sshd }) => {
  box.write({ list: Buffer.from("Ubuntu-24.04\r\ndocker-desktop\r\n", "utf16le") }, box.root);
  const standIn = `#!/bin/sh
    case "$*" in
      "--list --quiet") cat "${box.root}/list";;
      "--distribution Ubuntu-24.04 --exec sh") HOME=$DISTRIBUTION exec sh;;
      *) exit 1;;
    esac`;
  writeFileSync(join(box.root, "bin/wsl.exe"), standIn, { mode: 0o755 });
  withWavedeck(sshd);
  const view = new HostView(box.stdio({ DISTRIBUTION: sshd.home }).client, "wsl:Ubuntu-24.04");
  expect(await hostsOf(view.local)).toEqual(["config devbox", "wsl wsl:Ubuntu-24.04"]);
  await view.connect();
  expect(await (await view.open()).request("initialize", {})).toMatchObject({ home: sshd.home });
  expect(sshd.connections).toBe(0);
});
