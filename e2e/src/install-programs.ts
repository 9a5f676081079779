import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { findChromium } from "./chromium.ts";

if (!findChromium()) {
  // Debian's build brings the system libraries that it needs; Playwright's own does not.
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  const command =
    debian && process.getuid?.() === 0
      ? "apt-get update && apt-get install -y --no-install-recommends chromium fonts-noto-cjk"
      : "playwright install --no-shell chromium";
  execSync(command, { stdio: "inherit" });
}
