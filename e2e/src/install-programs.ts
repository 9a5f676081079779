// Installs what the tests run. It comes before all of them: a package's files appear before they work.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { findChromium } from "./chromium.ts";

const PACKAGES = {
  "/usr/sbin/sshd": "openssh-server",
  "/usr/bin/ssh": "openssh-client",
  "/usr/bin/zsh": "zsh",
  "/usr/bin/fish": "fish",
};

const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
const run = (command: string): void =>
  void execSync(command, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });

if (debian && process.getuid?.() === 0) {
  const missing = Object.entries(PACKAGES).flatMap(([path, name]) => (existsSync(path) ? [] : [name]));
  // Debian's build brings the system libraries that it needs; Playwright's own does not.
  if (!findChromium()) missing.push("chromium", "fonts-noto-cjk");
  if (missing.includes("openssh-server")) {
    // Debian would start the server on port 22, for the whole network.
    mkdirSync("/etc/ssh", { recursive: true });
    writeFileSync(
      "/etc/ssh/sshd_not_to_be_run",
      "Wavedeck's tests installed sshd. Delete this file to let it start.\n",
    );
  }
  // One list that cannot be fetched fails the update, though the others may do.
  if (missing.length > 0)
    run(`apt-get update; apt-get -o DPkg::Lock::Timeout=300 install -y --no-install-recommends ${missing.join(" ")}`);
} else if (!findChromium()) {
  run("playwright install --no-shell chromium");
}
