import { homedir } from "node:os";
import { sep } from "node:path";
import { styleText } from "node:util";
import {
  type HistoryHit,
  type HistorySession,
  historySourceNames,
  type Item,
  type SkipReason,
  type SourceReport,
} from "@wavedeck/protocol";
import stripAnsi from "strip-ansi";

const reasons: Record<SkipReason, string> = {
  empty: "is empty",
  unreadable: "cannot be read",
  locked: "is locked",
  unknownFormat: "is in an unknown format",
};

/** Transcripts are other people's text, and must not drive the terminal. */
const plain = (text: string): string => stripAnsi(text).replace(/(?![\n\t])\p{Cc}/gu, "");

const styled = (style: Parameters<typeof styleText>[0], text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, plain(text)) : plain(text);

function localTime(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace("T", " ");
}

function folder(cwd: string | null): string {
  return `${cwd}${sep}`.startsWith(`${homedir()}${sep}`) ? `~${cwd?.slice(homedir().length)}` : (cwd ?? "");
}

export function sessionLines(sessions: HistorySession[]): string[] {
  const widest = (key: "source" | "id"): number => sessions.reduce((most, each) => Math.max(most, each[key].length), 0);
  const [sourceWidth, idWidth] = [widest("source"), Math.min(widest("id"), 36)];
  return sessions.map(({ updatedAt, source, id, title, cwd }) =>
    [
      styled("dim", localTime(updatedAt)),
      styled("cyan", source.padEnd(sourceWidth)),
      styled("dim", id.padEnd(idWidth)),
      styled("bold", title),
      styled("dim", folder(cwd)),
    ].join("  "),
  );
}

export function hitText(hit: HistoryHit): string {
  const snippets = hit.snippets.map(
    ({ role, before, match, after }) =>
      `    ${styled("dim", `${role}:`)} ${plain(before)}${styled(["bold", "yellow"], match)}${plain(after)}`,
  );
  return [...sessionLines([hit]), ...snippets].join("\n");
}

/** Programs leave empty files behind all the time, so those alone are not worth a line. */
export function skippedLines(reports: SourceReport[]): string[] {
  return reports.flatMap(({ source, listed, skipped, partial, examples }) => {
    const faults = examples.filter(({ reason }) => reason !== "empty");
    if (faults.length + partial === 0) return [];
    const counts = `${historySourceNames[source]}: ${listed} listed, ${partial} of them read in part; ${skipped} skipped.`;
    return [counts, ...faults.slice(0, 5).map(({ path, reason }) => plain(`  ${path} ${reasons[reason]}`))];
  });
}

export function conversationText(session: HistorySession, items: Item[]): string {
  const { title, source, updatedAt, cwd, branch, path, resume } = session;
  const facts = [historySourceNames[source], localTime(updatedAt), folder(cwd), branch].filter(Boolean).join(" · ");
  const head = [facts, path, ...(resume ? [resume.join(" ")] : [])].map((line) => styled("dim", line));
  return [[styled("bold", title), ...head].join("\n"), ...items.flatMap(rowText)].join("\n\n");
}

function rowText(item: Item): string | [] {
  switch (item.type) {
    case "user":
      return styled("bold", item.prompt.text.replace(/^/gm, "> "));
    case "text":
      return plain(item.text.trim());
    case "shell":
      return styled("dim", `$ ${item.command}\n${item.text}`.trim());
    case "tool": {
      const subject = Object.values(item.input).find((value) => typeof value === "string") ?? "";
      const outcome = item.status === "done" ? "" : ` (${item.status})`;
      return styled("dim", `  ${item.name} ${subject.split("\n", 1)[0]?.slice(0, 200)}${outcome}`);
    }
    case "compaction":
      return styled("dim", "  (compacted)");
    default:
      return [];
  }
}
