import { execFileSync, execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./npm.mjs";

export const cache = join(root, ".cache/jetbrains");

const home = join(cache, "home");
/** Windows can start `gradle.bat` and `npm.cmd` only through a shell. */
export const shell = process.platform === "win32";
/** Unlike a downloaded JDK's own list, this has the certificates that an administrator has added. */
const SYSTEM_CERTIFICATES = "/etc/ssl/certs/java/cacerts";

/** @type {(program: string, env: NodeJS.ProcessEnv) => string} */
const versionOf = (program, env) => spawnSync(program, ["--version"], { env, shell, encoding: "utf8" }).stdout ?? "";

/**
 * Gradle 9 on JDK 25 or later: the user's own if they fit, else conda-forge's. Neither writes outside the checkout.
 * @returns {{ java: string, gradle: (...args: string[]) => void }}
 */
export function toolchain() {
  mkdirSync(home, { recursive: true });
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, HOME: home, GRADLE_USER_HOME: join(cache, "gradle") };
  let program = "gradle";
  const own = /^Gradle (\d+).*^Launcher JVM: +(\d+)/ms.exec(versionOf(program, env));
  if (!(Number(own?.[1]) >= 9 && Number(own?.[2]) >= 25)) {
    const prefix = join(cache, "tools");
    program = join(prefix, "bin/gradle");
    env.JAVA_HOME = join(prefix, "lib/jvm");
    if (!existsSync(program)) {
      if (!versionOf("micromamba", env)) throw new Error("Put Gradle 9 and JDK 25 on PATH, or else micromamba.");
      const where = ["--root-prefix", join(cache, "conda"), "--prefix", prefix, "--channel", "conda-forge"];
      execFileSync("micromamba", ["create", "-qy", ...where, "openjdk=25", "gradle=9"], { env, stdio: "inherit" });
    }
  }
  const options = ["--no-daemon", "--max-workers=1", "--console=plain", `-Duser.home=${home}`];
  if (existsSync(SYSTEM_CERTIFICATES)) options.push(`-Djavax.net.ssl.trustStore=${SYSTEM_CERTIFICATES}`);
  return {
    java: env.JAVA_HOME ? join(env.JAVA_HOME, "bin/java") : "java",
    gradle(...args) {
      const all = [...options, ...args].map((arg) => (shell ? `"${arg}"` : arg));
      execFileSync(program, all, { cwd: root, env, shell, stdio: "inherit" });
    },
  };
}

/**
 * Gives a command a screen of its own on Linux. Debian's root is also given what that and JCEF need.
 * @param {string[]} command
 * @returns {string[]}
 */
export function withDisplay(command) {
  if (process.platform !== "linux") return command;
  const debian = existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  const packages = "xvfb xauth libnss3 libgbm1 libasound2 libgtk-3-0 libxtst6 fonts-dejavu-core";
  if (debian && process.getuid?.() === 0 && spawnSync("dpkg", ["--status", ...packages.split(" ")]).status !== 0)
    execSync(`apt-get update; apt-get -o DPkg::Lock::Timeout=300 install -y --no-install-recommends ${packages}`, {
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
      stdio: "inherit",
    });
  return ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24", ...command];
}
