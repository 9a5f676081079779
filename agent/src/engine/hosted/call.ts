import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Diff } from "@wavedeck/protocol";
import { quote } from "shlex";
import type { Access } from "../../permissions/types.ts";
import { type Fields, fields } from "../../system/json.ts";
import { resolvePath } from "../../system/paths.ts";
import type { Secrets } from "../../system/secrets.ts";
import { diffOf } from "../../tools/files/diff.ts";
import { stampNow } from "../../transcripts/entries.ts";

const HARMLESS = ["read", "search", "think", "fetch", "switch_mode"];

/** A tool call of an agent's, in the terms of our own tools as far as they fit. */
export class HostedCall {
  /** Of the reply that will hold it. */
  readonly entryId = stampNow().id;
  asking = false;
  private reported: Omit<ToolCallUpdate, "toolCallId"> = {};
  /** Agents replace a call's diff with its result, though the user still wants to see it. */
  private changes: { path: string; oldText?: string | null; newText: string }[] = [];

  constructor(private readonly cwd: string) {}

  /** What an update leaves out stays as it was. */
  merge(update: ToolCallUpdate): void {
    Object.assign(this.reported, Object.fromEntries(Object.entries(update).filter(([, value]) => value != null)));
    const changes = update.content?.filter((part) => part.type === "diff");
    if (changes?.length) this.changes = changes;
  }

  get status(): ToolCallUpdate["status"] {
    return this.reported.status;
  }

  get mayWrite(): boolean {
    return !HARMLESS.includes(this.reported.kind ?? "other");
  }

  get paths(): string[] {
    const named = [...this.changes, ...(this.reported.locations ?? [])].map(({ path }) => path);
    const all = [...named, this.argument("file_path", "filePath", "filepath", "path") ?? ""].filter(Boolean);
    return [...new Set(all.map((path) => resolvePath(this.cwd, path)))];
  }

  get written(): string[] {
    return this.changes.length > 0 || ["edit", "delete", "move"].includes(this.reported.kind ?? "") ? this.paths : [];
  }

  /** The command line, where the agent gave it as such. A title may be that too, or only words about it. */
  private get statedCommand(): string | undefined {
    if (!Array.isArray(this.raw.command)) return this.argument("command", "cmd");
    const words = this.raw.command.map(String);
    const isScript = words.length === 3 && /(^|\/)(ba|z)?sh -l?c$/.test(`${words[0]} ${words[1]}`);
    return isScript ? words[2] : words.map(quote).join(" ");
  }

  get statesCommand(): boolean {
    return this.statedCommand !== undefined;
  }

  /** As if it began in the session's folder, which our rules assume, and so does a user who reads it. */
  private get command(): string {
    const folder = resolvePath(this.cwd, this.argument("cwd", "workdir", "dir_path", "directory") ?? ".");
    const line = this.statedCommand ?? this.title;
    return folder === this.cwd ? line : `cd ${quote(folder)} && ${line}`;
  }

  private get url(): string | undefined {
    const url = this.argument("url");
    return this.reported.kind === "fetch" && url && URL.canParse(url) ? url : undefined;
  }

  get plan(): string | undefined {
    return this.reported.kind === "switch_mode" ? (this.argument("plan") ?? (this.text || undefined)) : undefined;
  }

  get accesses(): Access[] {
    const { url, written } = this;
    if (this.reported.kind === "execute") return [{ kind: "command", command: this.command }];
    if (url) return [{ kind: "fetch", url }];
    if (written.length > 0) return written.map((path) => ({ kind: "write", path }));
    return ["read", "search"].includes(this.reported.kind ?? "")
      ? this.paths.map((path) => ({ kind: "read", path }))
      : [];
  }

  get title(): string {
    return this.reported.title ?? "";
  }

  get tool(): { name: string; input: Fields } {
    const { raw, title, plan, url } = this;
    const { kind, name } = this.reported;
    const [file_path] = this.paths;
    const pattern = this.argument("pattern", "query");
    if (kind === "execute") return { name: "Bash", input: { command: this.command } };
    if (kind === "read" && file_path) return { name: "Read", input: { file_path } };
    if (kind === "edit" && file_path) {
      return { name: this.changes[0] && !this.changes[0].oldText ? "Write" : "Edit", input: { file_path } };
    }
    if (kind === "search" && pattern) return { name: "Grep", input: { pattern, path: this.argument("path") } };
    if (url) return { name: "WebFetch", input: { url } };
    if (plan) return { name: "ExitPlanMode", input: { plan } };
    return name ? { name, input: { title, ...raw } } : { name: title.slice(0, 200) || (kind ?? "Tool"), input: raw };
  }

  get text(): string {
    const parts = (this.reported.content ?? []).flatMap((part) =>
      part.type === "content" && part.content.type === "text" ? [part.content.text] : [],
    );
    const { rawOutput } = this.reported;
    const { output, formatted_output = output, error } = fields(rawOutput);
    const fallback = [rawOutput, formatted_output, error].find((each) => typeof each === "string");
    return parts.join("\n") || (fallback ?? "");
  }

  diffs(secrets: Secrets): Diff[] {
    const byPath = Map.groupBy(this.changes, ({ path }) => resolvePath(this.cwd, path));
    return [...byPath].map(([path, changes]) => {
      const parts = changes.map(({ oldText, newText }) =>
        diffOf({ path, text: oldText ?? "", bytes: undefined }, newText, secrets),
      );
      const sum = (side: "added" | "removed"): number => parts.reduce((total, part) => total + part[side], 0);
      const created = changes.every(({ oldText }) => !oldText);
      return {
        path,
        created,
        added: sum("added"),
        removed: sum("removed"),
        hunks: parts.flatMap(({ hunks }) => hunks),
      };
    });
  }

  private get raw(): Fields {
    return fields(this.reported.rawInput);
  }

  private argument(...names: string[]): string | undefined {
    return names.map((name) => this.raw[name]).find((value): value is string => typeof value === "string" && !!value);
  }
}
