// `build` makes the plugin's zip from `dist/`, and `test` also checks it. Anything else is passed on to Gradle.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { stageAgent } from "./jetbrains-agent.mjs";
import { toolchain, withDisplay } from "./jetbrains-tools.mjs";
import { root } from "./npm.mjs";

const [task = "build", ...rest] = process.argv.slice(2);
const { java, gradle } = toolchain();

stageAgent();
if (task === "test") {
  gradle("check");
  const playwright = join(root, "node_modules/@playwright/test/cli.js");
  const [program = "", ...args] = withDisplay([process.execPath, playwright, "test", "-c", "e2e/jetbrains", ...rest]);
  execFileSync(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, WAVEDECK_JAVA: java } });
} else {
  gradle(task === "build" ? "buildPlugin" : task, ...rest);
}
