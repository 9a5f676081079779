import { ProblemError, type RemoteHost } from "@wavedeck/protocol";

/** The program that gives us `sh` on a host. Scripts go through its input, so no login shell has to parse them. */
export interface Address {
  host: string;
  program: "ssh" | "wsl.exe";
  args: string[];
}

export const WSL_PREFIX = "wsl:";

/** None of these touches how the host's key is checked. */
const SSH_OPTIONS = [
  "BatchMode=yes",
  "ConnectTimeout=10",
  "ServerAliveInterval=10",
  "ServerAliveCountMax=3",
  // What a config sets up for the user's own logins would break this one, or outlive it.
  "ClearAllForwardings=yes",
  "ControlMaster=no",
  "ForwardX11=no",
  "LogLevel=INFO",
  "PermitLocalCommand=no",
  "RemoteCommand=none",
].flatMap((option) => ["-o", option]);

/** ssh may put the user and the name into a ProxyCommand, so neither has a character that a shell reads. */
const TYPED =
  /^(?:(?<user>[\p{L}\p{N}_][\p{L}\p{N}_.@+-]*)@)?(?:(?<name>[\p{L}\p{N}_][\p{L}\p{N}_.-]*)|\[(?<ip>[\da-f:.]+)\])(?::(?<port>\d{1,5}))?$/iu;

/** Without what comes along when a command or a link is pasted. */
export const tidyHost = (typed: string): string => typed.trim().replace(/^ssh(?::\/\/|\s+)/i, "");

export function addressOf(host: string, source: RemoteHost["source"]): Address {
  if (source === "wsl")
    return { host, program: "wsl.exe", args: ["--distribution", host.slice(WSL_PREFIX.length), "--exec", "sh"] };
  const destination = source === "config" ? ["--", host] : typedDestination(host);
  return { host, program: "ssh", args: ["-T", ...SSH_OPTIONS, ...destination, "exec sh"] };
}

function typedDestination(host: string): string[] {
  const { user, name, ip, port } = TYPED.exec(host)?.groups ?? {};
  const machine = name ?? ip;
  if (!machine || (port && (Number(port) < 1 || Number(port) > 65_535))) {
    throw new ProblemError(
      "invalid",
      `"${host}" is not a host. Write name, user@name, user@name:port or [IPv6 address]; other options belong in ~/.ssh/config.`,
    );
  }
  return [...(user ? ["-l", user] : []), ...(port ? ["-p", port] : []), "--", machine];
}

/** What the user can type to reach the same host. */
export function commandFor({ program, args }: Address): string {
  return [program, ...args.slice(1 + SSH_OPTIONS.length, -1).filter((word) => word !== "--")].join(" ");
}
