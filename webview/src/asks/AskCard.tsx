import "./asks.css";
import type { Answer, Ask, Diff } from "@wavedeck/protocol";
import { Fragment, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { DiffStat, DiffView } from "../diff/DiffView.tsx";
import { ShowDiff } from "../ide/slots.tsx";
import { Markdown } from "../markdown/Markdown.tsx";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Exact } from "../ui/Exact.tsx";
import { Icon } from "../ui/Icon.tsx";
import { relativeTo } from "../ui/paths.ts";
import { Scroller } from "../ui/Scroller.tsx";
import { Decision } from "./Decision.tsx";
import { useMessages } from "./messages.ts";
import { Questions } from "./Questions.tsx";
import { AskingSession } from "./useReply.ts";

const icons = { approval: "shield", question: "question", plan: "plan" } as const;

interface AskCardProps {
  /** Its agent keeps a half-written reply. */
  session?: Session;
  ask: Ask;
  cwd: string;
  /** How many other asks wait behind this one. */
  others: number;
  /** The session's title, which tells the card from others on the same screen. */
  from?: string;
  onAnswer(answer: Answer): void;
}

/** It never takes the focus by itself, or a key meant for the composer could answer it. */
export function AskCard({ session, ask, cwd, others, from, onAnswer }: AskCardProps): ReactNode {
  const t = useMessages();
  const title = (): string => {
    if (ask.type === "plan") return t.planReady;
    if (ask.type === "question") return ask.questions.length > 1 ? t.questions : t.question;
    if (ask.diff) return ask.diff.created ? t.createFile : t.editFile;
    if (ask.reason === "fetch") return t.fetchPage;
    return ask.command === undefined ? t.useTool(ask.tool) : t.runCommand;
  };
  return (
    <section
      className="ask stack"
      aria-label={from ? `${title()} ${from}` : title()}
      onClickCapture={ignoreSecondClick}
      onKeyDownCapture={ignoreHeldEnter}
    >
      <div className="line">
        <Icon name={icons[ask.type]} className="ask-icon" />
        <h2 className="grow">{title()}</h2>
        {others > 0 && <span className="muted small">{t.more(others)}</span>}
        <kbd className="muted small" title={t.shortcut}>
          Alt+Enter
        </kbd>
      </div>
      <AskingSession value={session}>
        {ask.type === "approval" && <Approval ask={ask} cwd={cwd} onAnswer={onAnswer} />}
        {ask.type === "question" && (
          <Questions askId={ask.id} questions={ask.questions} optionsOnly={Boolean(ask.agent)} onAnswer={onAnswer} />
        )}
        {ask.type === "plan" && (
          <>
            <Scroller label={t.plan}>
              <Markdown text={ask.plan} />
            </Scroller>
            <Decision askId={ask.id} refusal={t.keepPlanning} withoutReason={Boolean(ask.agent)} onAnswer={onAnswer}>
              <Button variant="primary" onClick={() => onAnswer({ type: "approvePlan", mode: "default" })}>
                {t.approve}
              </Button>
              {!ask.agent && (
                <Button onClick={() => onAnswer({ type: "approvePlan", mode: "acceptEdits" })}>
                  {t.approveWithEdits}
                </Button>
              )}
            </Decision>
          </>
        )}
      </AskingSession>
    </section>
  );
}

/** The next ask appears under the pointer, where the second half of a double click would approve it unread. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest("button")) event.stopPropagation();
}

/** Alt+Enter leads here, and would go on to approve if Alt were let go first. */
function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

function Approval({
  ask,
  cwd,
  onAnswer,
}: { ask: Extract<Ask, { type: "approval" }> } & Pick<AskCardProps, "cwd" | "onAnswer">): ReactNode {
  const t = useMessages();
  const { agent, command, diff, moreDiffs = [], rules, path = diff?.path } = ask;
  const exact = command ?? ask.preview;
  const label = command === undefined ? (ask.reason === "fetch" ? t.address : t.arguments) : t.command;
  const caution = t.reasons[ask.reason];
  return (
    <>
      {ask.subagent && <p className="muted small">{t.fromSubagent(ask.subagent)}</p>}
      {caution && <p className="ask-caution">{caution}</p>}
      {path && <PathLine cwd={cwd} path={path} diff={diff} />}
      {exact !== undefined && (
        <Scroller label={label} className="ask-command">
          <pre>
            <Exact text={exact} />
          </pre>
        </Scroller>
      )}
      {diff && <DiffView diff={diff} />}
      {moreDiffs.map((other) => (
        <Fragment key={other.path}>
          <PathLine cwd={cwd} path={other.path} diff={other} />
          <DiffView diff={other} />
        </Fragment>
      ))}
      <Decision askId={ask.id} refusal={t.refuse} withoutReason={Boolean(agent)} onAnswer={onAnswer}>
        <Button variant="primary" onClick={() => onAnswer({ type: "once" })}>
          {t.once}
        </Button>
        {rules.length > 0 && <Button onClick={() => onAnswer({ type: "always" })}>{t.always}</Button>}
      </Decision>
      {rules.length > 0 && (
        <p className="ask-rules muted small">
          {agent ? t.alwaysTells(agent) : t.alwaysMeans}{" "}
          <code>
            <Exact text={rules.join(", ")} />
          </code>
        </p>
      )}
    </>
  );
}

function PathLine({ cwd, path, diff }: { cwd: string; path: string; diff?: Diff }): ReactNode {
  return (
    <p className="line">
      <code className="ask-path">
        <Exact text={relativeTo(cwd, path)} />
      </code>
      {diff && <DiffStat diff={diff} />}
      {diff && <ShowDiff diff={diff} applied={false} />}
    </p>
  );
}
