import { ProblemError } from "@wavedeck/protocol";
import { type Address, commandFor } from "./address.ts";

/** ssh's own failures, as against those of what it ran. */
export const SSH_FAILED = 255;

function lastWords(output: string): string {
  const lines = output.split(/[\r\n]+/).map((line) => line.replace(/\p{Cc}/gu, "").trim());
  return lines.filter(Boolean).slice(-3).join(" ").slice(-600);
}

/** Why the shell on a host ended, from what was printed. */
export function failureOf(address: Address, code: number | null, output: string): ProblemError {
  const { host, program } = address;
  const [said, command] = [lastWords(output), commandFor(address)];
  if (code !== null && (code !== SSH_FAILED || program !== "ssh"))
    return new ProblemError("hostSetup", `Wavedeck could not start on ${host}: ${said || `exit code ${code}.`}`);
  if (/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(output)) {
    const place = /Offending \S+ key in (.+:\d+)/.exec(output)?.[1] ?? "known_hosts";
    return new ProblemError(
      "hostKeyChanged",
      `The key of ${host} is not the one in ${place}. Someone may be intercepting the connection. If its administrator confirms the change, run \`${command}\` in a terminal and follow its advice.`,
    );
  }
  if (/Host key verification failed/.test(output)) {
    return new ProblemError(
      "hostKeyUnknown",
      `The key of ${host} is not known yet. Run \`${command}\` once in a terminal, and check the fingerprint there.`,
    );
  }
  if (/Permission denied \(|Too many authentication failures/.test(output)) {
    return new ProblemError(
      "hostLogin",
      `${host} accepted no key. Load yours with ssh-add, or install it with ssh-copy-id, until \`${command}\` asks for nothing. ssh said: ${said}`,
    );
  }
  if (/bad configuration option|Bad owner or permissions|Unable to negotiate|invalid characters/i.test(output))
    return new ProblemError("hostSetup", `ssh cannot connect to ${host} as it is configured: ${said}`);
  return new ProblemError("hostUnreachable", `${host} cannot be reached. ${said || "The connection ended."}`);
}
