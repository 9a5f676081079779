import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sandbox } from "./harness.ts";
import { isRunning } from "./harness.ts";

const SSHD = "/usr/sbin/sshd";
const SSH = "/usr/bin/ssh";

export interface SshdOptions {
  /** Its name in the sandbox's SSH config. */
  alias?: string;
  /** The name of its home folder. */
  home?: string;
  /** The login shell. */
  shell?: string;
  /** Variables of every login there, such as `WAVE_BASE_URL`. */
  env?: Record<string, string>;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/**
 * Another machine for a sandbox: a real sshd on loopback with its own keys, home and project. This process holds the
 * port and starts `sshd -i` for each connection, which lets a test cut the wire. Dispose of it before the sandbox.
 */
export class Sshd {
  readonly alias: string;
  readonly root: string;
  readonly home: string;
  readonly project: string;
  /** Read at each login. */
  readonly env: Record<string, string>;
  /** `refusing` hangs up on new connections, and `silent` never answers them. */
  network: "up" | "refusing" | "silent" = "up";
  /** How many connections have arrived. */
  connections = 0;
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
  private readonly children = new Set<ChildProcess>();

  private constructor(
    private readonly box: Sandbox,
    { alias = "devbox", home = "home", shell = "/bin/bash", env }: SshdOptions,
  ) {
    this.alias = alias;
    this.root = join(box.root, `host-${alias}`);
    this.home = join(this.root, home);
    this.project = join(this.home, "project");
    const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
    // A test run that is killed must not leave a daemon for long.
    this.env = { HOME: this.home, SHELL: shell, PATH, LANG: "C.UTF-8", WAVE_DAEMON_IDLE_SECONDS: "60", ...env };
    this.env.WAVE_DISABLE_AUTO_MEMORY ??= box.env.WAVE_DISABLE_AUTO_MEMORY ?? "";
    mkdirSync(this.project, { recursive: true });
    // The system's profile resets the PATH.
    writeFileSync(join(this.home, ".profile"), `PATH=${quoted(this.env.PATH ?? "")}\n`);
  }

  /** Start it before the sandbox's agent, whose PATH it changes. */
  static async start(box: Sandbox, options: SshdOptions = {}): Promise<Sshd> {
    if (!existsSync(SSHD)) throw new Error(`There is no ${SSHD}. Install OpenSSH's server.`);
    // As root, sshd wants the empty folder that its service would have made.
    if (process.getuid?.() === 0 && process.platform === "linux") mkdirSync("/run/sshd", { recursive: true });
    const sshd = new Sshd(box, options);
    await once(sshd.server.listen(0, "127.0.0.1"), "listening");
    sshd.configure();
    return sshd;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** The same host as one would type it. */
  get typed(): string {
    return `${userInfo().username}@127.0.0.1:${this.port}`;
  }

  /** `host_key`, `authorized_keys` or `sshd_config`. */
  path(name: string): string {
    return join(this.root, name);
  }

  /** Points the host's agent at a model server. */
  connect(server: { url: string }, model = "scripted-1"): void {
    Object.assign(this.env, { WAVE_BASE_URL: server.url, WAVE_MODEL: model });
  }

  /** Cuts every connection, as a lost network does. */
  drop(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Lets nothing more arrive on the open connections, and tells neither end. */
  mute(): void {
    for (const socket of this.sockets) socket.unpipe().resume();
  }

  daemonFile(name: string): string {
    const [folder = "none"] = globSync(".wave/deck/remote/daemon-*", { cwd: this.home });
    return join(this.home, folder, name);
  }

  /** The id of the daemon that runs there now. */
  daemonPid(): number | undefined {
    try {
      const pid = Number(readFileSync(this.daemonFile("pid"), "utf8"));
      return isRunning(pid) ? pid : undefined;
    } catch {
      return undefined;
    }
  }

  async killDaemon(): Promise<void> {
    const pid = this.daemonPid();
    if (pid === undefined) return;
    // Its number will be another process's one day.
    rmSync(this.daemonFile("pid"), { force: true });
    await kill(pid);
  }

  async dispose(): Promise<void> {
    this.server.close();
    this.drop();
    await Promise.all([...this.children].map((child) => once(child, "exit")));
    // A daemon may only just be starting, and would write into the folder as that is deleted.
    for (let left = this.processes(); left.length > 0; left = this.processes()) await Promise.all(left.map(kill));
  }

  /** The ids of what was started from this host's copies of Wavedeck. */
  private processes(): number[] {
    const lines = execFileSync("ps", ["-axww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 2 ** 26 });
    return lines.split("\n").flatMap((line) => (line.includes(`${this.root}/`) ? [Number.parseInt(line, 10)] : []));
  }

  private configure(): void {
    const { box, alias, port } = this;
    const ssh = join(box.home, ".ssh");
    const [key, config, known] = [join(ssh, "id_ed25519"), join(ssh, "config"), join(ssh, "known_hosts")];
    mkdirSync(ssh, { recursive: true, mode: 0o700 });
    for (const path of [key, this.path("host_key")])
      if (!existsSync(path))
        execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path], { env: box.env });
    writeFileSync(this.path("authorized_keys"), readFileSync(`${key}.pub`));
    writeFileSync(known, `[127.0.0.1]:${port} ${readFileSync(this.path("host_key.pub"))}`, { flag: "a" });
    writeFileSync(config, `Host ${alias}\n  HostName 127.0.0.1\n  Port ${port}\n`, { flag: "a" });

    // OpenSSH finds ~ through passwd, so this ssh is told of every file that it would look for there.
    const options = [
      `IdentityFile="${key}"`,
      `UserKnownHostsFile="${known}"`,
      "GlobalKnownHostsFile=/dev/null",
      "IdentitiesOnly=yes",
    ];
    const command = [SSH, "-F", config, ...options.flatMap((option) => ["-o", option])].map(quoted).join(" ");
    const bin = join(box.root, "bin");
    mkdirSync(bin, { recursive: true });
    writeFileSync(join(bin, "ssh"), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    box.env.PATH = `${bin}:${box.env.PATH}`;

    // Likewise, sshd starts passwd's shell in passwd's home, so that shell only hands over.
    const lines = [
      `HostKey "${this.path("host_key")}"`,
      `AuthorizedKeysFile "${this.path("authorized_keys")}"`,
      `SetEnv "HOME=${this.root}" "ZDOTDIR=${this.root}"`,
      `ForceCommand exec /bin/sh ${quoted(this.path("login"))}`,
      "StrictModes no",
      "UsePAM no",
      "PermitUserRC no",
      "PermitRootLogin yes",
      "PasswordAuthentication no",
      "KbdInteractiveAuthentication no",
    ];
    writeFileSync(this.path("sshd_config"), `${lines.join("\n")}\n`);
  }

  private accept(socket: Socket): void {
    this.connections++;
    this.sockets.add(socket);
    socket.on("error", () => {}).on("close", () => this.sockets.delete(socket));
    if (this.network === "refusing") socket.destroy();
    if (this.network !== "up") return;
    const variables = Object.entries(this.env).map(([name, value]) => quoted(`${name}=${value}`));
    const fromSshd = ["SSH_CLIENT", "SSH_AUTH_SOCK"].map((name) => `\${${name}:+"${name}=$${name}"}`);
    const login = ["/usr/bin/env -i", ...variables, ...fromSshd, quoted(this.env.SHELL ?? "")].join(" ");
    // An earlier connection may be reading the file.
    writeFileSync(this.path("login.new"), `cd ${quoted(this.home)} && exec ${login} -c "$SSH_ORIGINAL_COMMAND"\n`);
    renameSync(this.path("login.new"), this.path("login"));
    const args = ["-i", "-f", this.path("sshd_config"), "-E", this.path("sshd.log")];
    const child = spawn(SSHD, args, { env: {}, stdio: ["pipe", "pipe", "ignore"] });
    this.children.add(child);
    child.on("exit", () => this.children.delete(child));
    child.stdin.on("error", () => {});
    socket.pipe(child.stdin);
    child.stdout.pipe(socket);
    socket.on("close", () => {
      child.stdin.destroy();
      child.stdout.destroy();
    });
  }
}

async function kill(pid: number): Promise<void> {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has just ended.
  }
  while (isRunning(pid)) await sleep(10);
}
