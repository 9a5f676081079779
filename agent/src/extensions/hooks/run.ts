import type { Access } from "../../permissions/types.ts";
import { attempt } from "../../system/attempt.ts";
import { stampNow } from "../../transcripts/entries.ts";
import { transcriptPath } from "../../transcripts/transcript.ts";
import { combine, readExit } from "./answer.ts";
import { type Firing, type Hook, labelOf, listHooks, runsApart } from "./catalogue.ts";
import { type HookEvent, traitsOf } from "./events.ts";
import { execute } from "./execute.ts";
import type { HookAnswer, HookHost, Occasion } from "./fire.ts";
import { fitsCondition, fitsMatcher } from "./matcher.ts";
import type { Exit } from "./process.ts";

type Fields = Record<string, unknown>;

/** A quick hook would only make the conversation flicker. */
const SHOWN_AFTER_MS = 400;
const MOST_CHARACTERS = 30_000;
const LONGEST_LABEL = 500;
const FLAWS: Partial<Record<NonNullable<Hook["inactive"]>, string>> = {
  type: "its type is not supported for this event",
  shell: "hooks run in bash only",
  matcher: "its matcher is not a valid regular expression",
  condition: "its `if` must be a permission rule, on an event of a tool call",
};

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
      if (rule && !hook.inactive && !(await fitsCondition(rule, subject, access(), host.policy?.()))) continue;
      return runHook({ host, event, hook, input: { ...input, ...(changed && { tool_input: changed }) } });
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
      hook.inactive !== "untrusted" &&
      hook.inactive !== "disabled" &&
      (only ?? hook.dialect) === hook.dialect &&
      (hook.inactive === "matcher" || fitsMatcher(hook.matcher, hook.dialect, subject)),
  );
  const keyOf = (hook: Hook): string =>
    JSON.stringify([hook.handler.type, labelOf(hook), hook.inactive, runsApart(hook), hook.plugin?.root]);
  const place = (copies: Hook[]): number => hooks.findLastIndex((hook) => copies.includes(hook));
  return [...Map.groupBy(hooks, keyOf).values()].sort((a, b) => place(a) - place(b));
}

async function runHook(firing: Firing): Promise<HookAnswer> {
  const { host, event, hook } = firing;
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

  // It may be a guard that the user relies on.
  if (hook.inactive) {
    const text = `It never runs here: ${FLAWS[hook.inactive]}.`;
    if (host.workbench?.isFirstTime(`${event} ${row.command} ${text}`))
      await host.record({ ...row, at: Date.now(), outcome: "skipped", text });
    return { context: [] };
  }
  // With no session to outlast, even a background hook is waited for.
  if (runsApart(hook) && host.workbench && event !== "SessionEnd") {
    void execute(firing)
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
    return await finish(await execute(firing).finally(() => clearTimeout(timer)));
  } finally {
    host.rows?.remove(row.id);
  }
}
