import { existsSync } from "node:fs";
import { join } from "node:path";
import { join as commandLine } from "shlex";
import { attempt } from "../../permissions/paths.ts";
import type { Access } from "../../permissions/types.ts";
import type { Env } from "../../settings/types.ts";
import { stampNow } from "../../transcripts/entries.ts";
import { transcriptPath } from "../../transcripts/transcript.ts";
import { combine, readExit } from "./answer.ts";
import { type Hook, labelOf, listHooks } from "./catalogue.ts";
import { type HookEvent, traitsOf } from "./events.ts";
import type { HookAnswer, HookHost, Occasion } from "./fire.ts";
import { fitsCondition, fitsMatcher } from "./matcher.ts";
import { type Exit, inScratchFolder, type Launch, runProcess } from "./process.ts";

type Fields = Record<string, unknown>;

/** A quick hook would only make the conversation flicker. */
const SHOWN_AFTER_MS = 400;
const MOST_CHARACTERS = 30_000;
const LONGEST_LABEL = 500;

/** Claude Code's hooks run side by side. Wave's follow one by one, and see the arguments as changed so far. */
export async function runHooks(
  host: HookHost,
  event: HookEvent,
  fields: Fields,
  occasion: Occasion,
): Promise<HookAnswer> {
  const subject = String(fields[traitsOf(event).subject ?? ""] ?? host.subagent?.type);
  const hooks = matching(host, event, subject, occasion);
  if (hooks.length === 0) return { context: [] };
  const { sessionId, cwd, subagent } = host;
  const input = {
    session_id: sessionId,
    transcript_path: transcriptPath(sessionId),
    cwd,
    hook_event_name: event,
    permission_mode: host.policy?.().mode,
    ...(subagent && { agent_id: subagent.id, agent_type: subagent.type, subagent_type: subagent.type }),
    ...fields,
  };
  async function run(copies: Hook[], changed?: Fields): Promise<HookAnswer> {
    const access = (): Access | undefined => attempt(() => occasion.access?.(changed ?? fields.tool_input));
    for (const hook of copies.toReversed()) {
      const rule = hook.handler.if;
      if (rule && !(await fitsCondition(rule, subject, access(), host.policy?.()))) continue;
      return runHook(host, event, hook, { ...input, ...(changed && { tool_input: changed }) });
    }
    return { context: [] };
  }
  const { claude = [], wave = [] } = Object.groupBy(hooks, (copies) => copies.at(-1)?.dialect ?? "wave");
  const answers = await Promise.all(claude.map((copies) => run(copies)));
  for (const copies of wave) answers.push(await run(copies, combine(answers).input));
  return combine(answers);
}

/** A command that is written twice runs once, in the later place, so each comes with its copies. */
function matching(host: HookHost, event: HookEvent, subject: string, { only }: Occasion): Hook[][] {
  const hooks = listHooks(host).filter(
    (hook) =>
      hook.event === event &&
      !hook.inactive &&
      (only ?? hook.dialect) === hook.dialect &&
      fitsMatcher(hook.matcher, hook.dialect, subject),
  );
  const keyOf = (hook: Hook): string =>
    JSON.stringify([hook.handler.command, hook.handler.args, runsApart(hook), hook.plugin?.root]);
  const place = (copies: Hook[]): number => hooks.findLastIndex((hook) => copies.includes(hook));
  return [...Map.groupBy(hooks, keyOf).values()].sort((a, b) => place(a) - place(b));
}

const runsApart = ({ handler }: Hook): boolean => Boolean(handler.async || handler.asyncRewake);

async function runHook(host: HookHost, event: HookEvent, hook: Hook, input: Fields): Promise<HookAnswer> {
  if (host.signal.aborted) return { context: [] };
  const { secrets } = host.settings;
  const tidy = (text: string, most = MOST_CHARACTERS): string => {
    const masked = secrets.mask(text);
    return masked.length > most ? `${masked.slice(0, most).toWellFormed()} […]` : masked;
  };
  const row = { type: "hook", id: stampNow().id, event, command: tidy(labelOf(hook), LONGEST_LABEL) } as const;

  async function finish(exit: Exit): Promise<HookAnswer> {
    const { report, block, halt, context, ...rest } = readExit(event, hook, exit);
    if (report) await host.record({ ...row, at: Date.now(), ...report, text: tidy(report.text) });
    return {
      ...rest,
      block: block && tidy(block),
      halt: halt && tidy(halt),
      context: context.map((text) => tidy(text)),
    };
  }

  // With no session to outlast, even a background hook is waited for.
  if (runsApart(hook) && host.workbench && event !== "SessionEnd") {
    void execute(host, event, hook, input)
      .then(finish)
      .then(
        ({ block, context }) => {
          const news = hook.handler.asyncRewake && block ? [block, ...context] : context;
          if (hook.dialect === "claude") for (const text of news) host.workbench?.tell(`A ${event} hook says: ${text}`);
        },
        // The session may be gone by now.
        () => {},
      );
    return { context: [] };
  }
  const text = tidy(hook.handler.statusMessage ?? "", LONGEST_LABEL);
  const timer = setTimeout(() => host.rows?.show({ ...row, outcome: "running", text }), SHOWN_AFTER_MS);
  try {
    return await finish(await execute(host, event, hook, input).finally(() => clearTimeout(timer)));
  } finally {
    host.rows?.remove(row.id);
  }
}

async function execute(host: HookHost, event: HookEvent, hook: Hook, input: Fields): Promise<Exit> {
  const places = { WAVE_PROJECT_DIR: host.cwd, CLAUDE_PROJECT_DIR: host.cwd, ...hook.plugin?.variables };
  const env: Env = {
    ...host.settings.env,
    ...host.workbench?.variables,
    ...places,
    HOOK_EVENT: event,
    HOOK_TOOL_NAME: input.tool_name as string | undefined,
  };
  const launch = {
    command: commandOf(hook, places),
    env,
    input: `${JSON.stringify(input)}\n`,
    seconds: secondsFor(event, hook),
  };
  return event === "SessionStart" || event === "CwdChanged" ? runExporting(host, launch) : runProcess(host, launch);
}

/** A path that the shell could misread is left to the shell, which has it as a variable. */
function commandOf({ handler: { command = "", args } }: Hook, places: Record<string, string>): string {
  const expand = (text: string): string =>
    text.replace(/\$\{((?:WAVE|CLAUDE)_\w+)\}/g, (whole, name: string) => {
      const path = places[name];
      return path && (args || /^[\w./@+-]+$/.test(path)) ? path : whole;
    });
  return args ? `exec ${commandLine([command, ...args].map(expand))}` : expand(command);
}

function secondsFor(event: HookEvent, { handler: { timeout }, dialect }: Hook): number {
  // Quitting waits for it, and there is no Stop button by then.
  if (event === "SessionEnd") return Math.min(timeout ?? 5, 60);
  // Deleting a session waits for it likewise.
  if (event === "WorktreeRemove") return Math.min(timeout ?? 60, 600);
  if (dialect === "wave") return Math.min(timeout ?? 600, 600);
  return Math.min(timeout ?? (event === "UserPromptSubmit" ? 30 : 600), 86_400);
}

/** What the hook writes to `CLAUDE_ENV_FILE` is a script, so only a shell can say which variables it sets. */
function runExporting(host: HookHost, launch: Launch): Promise<Exit> {
  return inScratchFolder(async (folder) => {
    const env: Env = { ...launch.env, CLAUDE_ENV_FILE: join(folder, "env") };
    const exit = await runProcess(host, { ...launch, env });
    if (!host.workbench || exit.cut || !existsSync(join(folder, "env"))) return exit;
    const command = 'env -0; printf "\\0"; source "$CLAUDE_ENV_FILE" >&2; env -0';
    const sourced = await runProcess(host, { ...launch, env, command });
    const [before = [], after = []] = sourced.stdout.split("\0\0").map((listing) => listing.split("\0"));
    for (const line of after) {
      const [, name, value] = /^(\w+)=(.*)$/s.exec(line) ?? [];
      if (name && !before.includes(line)) host.workbench.variables[name] = value ?? "";
    }
    return sourced.cut ? sourced : exit;
  });
}
