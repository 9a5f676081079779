import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Sandbox } from "./harness.ts";

/** Shell scripts that stand in for other programs. */
export function install(box: Sandbox, scripts: Record<string, string>): void {
  const bin = join(box.root, "bin");
  for (const [name, script] of Object.entries(scripts)) {
    box.write({ [name]: `#!/bin/sh\n${script}\n` }, bin);
    chmodSync(join(bin, name), 0o755);
  }
  box.env.PATH = [bin, "/usr/bin", "/bin"].join(delimiter);
}
