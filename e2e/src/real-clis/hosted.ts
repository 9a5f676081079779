import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS_OWN_MODEL, type Ask, agentProvider, type HistorySession, type HistorySource } from "@wavedeck/protocol";
import type { Sandbox } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import type { Script } from "./gemini-front.ts";

const TASK = "Bake the cake";
const QUESTION = "What did you bake?";

const CUT = "cp cake.txt slice.txt";

type Call = { name: string; input: object };
const bakeWith =
  (write: string, path: string, shell: string) =>
  (project: string): Call[] => [
    { name: write, input: { [path]: join(project, "cake.txt"), content: "marzipan\n" } },
    { name: shell, input: { command: CUT, description: "Cut a slice" } },
  ];
const PATCH = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: cake.txt\n+marzipan\n*** End Patch\nEOF";

/** Each program's calls that write a file and run a command. */
const tools = {
  "claude-code": bakeWith("Write", "file_path", "Bash"),
  codex: (): Call[] => [
    { name: "exec_command", input: { cmd: PATCH } },
    { name: "exec_command", input: { cmd: CUT, sandbox_permissions: "require_escalated", justification: "Cut" } },
  ],
  gemini: bakeWith("write_file", "file_path", "run_shell_command"),
  opencode: bakeWith("write", "filePath", "bash"),
} satisfies Partial<Record<HistorySource, object>>;

export const isHosted = (source: string): source is keyof typeof tools => source in tools;

/** Writes a file, runs a command, and later recalls that only if the request has the earlier reply as its own. */
export function hostedScript(source: keyof typeof tools, project: string): Script {
  const calls = tools[source](project);
  return ({ body, messages }) => {
    if (!JSON.stringify(body.tools ?? []).includes(`"${calls[0]?.name}"`)) return { text: "A title" };
    if (messages.some(({ role, text }) => role === "user" && text.includes(QUESTION))) {
      const remembers = messages.some(({ role, text }) => role === "assistant" && text.includes("Baked."));
      return { text: remembers ? "A cake." : "I forget." };
    }
    const call = calls[messages.filter(({ role }) => role === "tool").length];
    return call ? { calls: [call] } : { text: "Baked." };
  };
}

const outline = ({ items }: Watcher): string[] =>
  items.flatMap((item) => {
    // Codex says this of any model that it does not know.
    if (item.type === "text" && item.text.startsWith("Warning: Model metadata")) return [];
    if (item.type === "tool") return `${item.name} ${item.status}`;
    return item.type === "user" ? item.prompt.text : item.type === "text" ? item.text : JSON.stringify(item);
  });

/** A turn with approvals in our session, then the program's own record of it resumed from History in a new process. */
export async function checkHosted(box: Sandbox, source: keyof typeof tools): Promise<void> {
  const first = box.stdio();
  const model = { provider: agentProvider(source), model: AGENTS_OWN_MODEL };
  const agentMode = source === "codex" ? "read-only" : undefined;
  const chat = await Watcher.create(first.client, { cwd: box.project, model, agentMode });
  const { sessionId } = chat;
  const ended = chat.turn(TASK).then(() => undefined);
  const asks: Ask[] = [];
  const next = (): Promise<Ask | undefined> =>
    Promise.race([ended, chat.until(() => chat.state.asks.find(({ id }) => asks.every((ask) => ask.id !== id)))]);
  for (let ask = await next(); ask; ask = await next()) {
    asks.push(ask);
    await first.client.request("session/answer", { sessionId, askId: ask.id, answer: { type: "once" } });
  }
  assert.deepEqual(outline(chat), [TASK, "Write done", "Bash done", "Baked."]);
  assert.deepEqual(
    asks.map((ask) => ask.type === "approval" && (ask.command ?? ask.diff?.hunks[0]?.lines[0])),
    ["+marzipan", CUT],
  );
  assert.equal(readFileSync(join(box.project, "slice.txt"), "utf8"), "marzipan\n");
  const { files } = await first.client.request("changes/list", { sessionId });
  assert.deepEqual(
    files.map(({ path, doubt }) => [path, doubt]),
    ["cake.txt", "slice.txt"].map((name) => [join(box.project, name), undefined]),
  );
  await first.kill();

  const { client } = box.stdio();
  const listed: HistorySession[] = JSON.parse(
    (await box.cli(["history", "list", "--source", source, "--json"])).stdout,
  );
  assert.equal(listed.length, 1, `History lists ${JSON.stringify(listed)}`);
  const ref = { source, id: listed[0]?.id ?? "", cwd: box.project, inPlace: true };
  const resumed = await Watcher.attach(client, (await client.request("history/continue", ref)).sessionId);
  const copied = outline(resumed);
  await resumed.turn(QUESTION);
  assert.deepEqual(outline(resumed), [...copied, QUESTION, "A cake."]);
  assert.deepEqual([copied[0], copied.at(-1)], [TASK, "Baked."]);
}
