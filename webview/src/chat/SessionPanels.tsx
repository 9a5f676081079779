import type { Job, Queued, SessionState, Todo } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import type { Draft } from "../composer/draft.ts";
import { toTyped } from "../composer/prompt.ts";
import { lazyView } from "../navigation/lazy.tsx";
import { splitAtom } from "../navigation/panes.ts";
import { useAway } from "../rpc/remotes.ts";
import { isBusy, type Session } from "../session/session.ts";
import { todoProgress } from "../tools/summary.ts";
import { TodoList } from "../tools/TodoList.tsx";
import { AskCard } from "../transcript/entry.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { Activity } from "./Activity.tsx";
import { useMessages } from "./messages.ts";

const NewsLine = lazyView(async () => (await import("../plugins/NewsLine.tsx")).NewsLine);

interface SessionPanelsProps {
  session: Session;
  state: SessionState;
  draft: Draft;
  /** Each of these controls disappears when used, and would take the focus with it. */
  focusComposer(): void;
}

/** All that is going on in a session, between its transcript and its composer. */
export function SessionPanels({ session, state, draft, focusComposer }: SessionPanelsProps): ReactNode {
  const t = useMessages();
  const { todos, jobs, queue, asks } = state;
  const [ask] = asks;
  const split = useAtomValue(splitAtom);
  const away = useAway(session.host);
  const act: Session["act"] = (method, params) => {
    focusComposer();
    return session.act(method, params);
  };
  const takeBack = async (id: string): Promise<void> => {
    const prompt = await act("queue/take", { id });
    if (prompt) draft.restore(toTyped(prompt));
  };
  return (
    <>
      {!away && <Activity state={state} onCancel={() => act("session/stop", {})} />}
      {state.pluginNews && (
        <NewsLine
          news={state.pluginNews}
          onReload={() => act("session/send", { prompt: { text: "/reload-plugins" } })}
        />
      )}
      <div className="tray">
        {todos.some(({ status }) => status !== "completed") && <Todos todos={todos} />}
        {jobs.length > 0 && (
          <ul className="plain-list" aria-label={t.jobs}>
            {jobs.map((job) => (
              <JobLine key={job.id} job={job} onStop={() => act("job/stop", { jobId: job.id })} />
            ))}
          </ul>
        )}
        {queue.length > 0 && (
          <ul className="plain-list" aria-label={t.queue}>
            {queue.map((queued) => (
              <QueuedLine
                key={queued.id}
                queued={queued}
                busy={isBusy(state)}
                onSteer={state.agent && isBusy(state) ? undefined : () => act("queue/steer", { id: queued.id })}
                onTakeBack={() => takeBack(queued.id)}
              />
            ))}
          </ul>
        )}
      </div>
      {ask && !away && (
        <AskCard
          key={ask.id}
          session={session}
          ask={ask}
          cwd={state.cwd}
          from={split ? state.title : undefined}
          others={asks.length - 1}
          onAnswer={(answer) => act("session/answer", { askId: ask.id, answer })}
        />
      )}
    </>
  );
}

function Todos({ todos }: { todos: Todo[] }): ReactNode {
  const t = useMessages();
  const [open, setOpen] = useState(false);
  const current =
    todos.find(({ status }) => status === "in_progress") ?? todos.find(({ status }) => status === "pending");
  return (
    <Disclosure
      open={open}
      onToggle={setOpen}
      summary={
        <>
          <Icon name="todo" />
          <span>{`${t.todos} ${todoProgress(todos)}`}</span>{" "}
          {!open && <span className="tray-text truncate">{current?.content}</span>}
        </>
      }
    >
      <Scroller label={t.todos} className="tray-todos">
        <TodoList todos={todos} />
      </Scroller>
    </Disclosure>
  );
}

function JobLine({ job, onStop }: { job: Job; onStop(): void }): ReactNode {
  const t = useMessages();
  return (
    <li className="tray-line line">
      <Icon name="terminal" className="success" />
      <code className="grow truncate" title={job.command}>
        {job.command}
      </code>
      <IconButton icon="stop" className="stop" label={t.stopJob(job.command)} onClick={onStop} />
    </li>
  );
}

interface QueuedLineProps {
  queued: Queued;
  busy: boolean;
  /** A hosted agent takes no message while it works. */
  onSteer?(): void;
  onTakeBack(): void;
}

function QueuedLine({ queued, busy, onSteer, onTakeBack }: QueuedLineProps): ReactNode {
  const t = useMessages();
  const { text, files, attachments } = toTyped(queued.prompt);
  const preview = text.slice(0, 500) || [...files, ...attachments.map(({ name }) => name)].join(", ");
  return (
    <li className="tray-line line">
      <Icon name="queued" className="muted" />
      <span className="grow truncate" title={preview}>
        {preview}
      </span>
      {!onSteer ? null : busy && queued.steer ? (
        <span className="muted small">{t.steering}</span>
      ) : (
        <Button variant="link" className="small" title={busy ? t.steerHint : undefined} onClick={onSteer}>
          {busy ? t.steer : t.runNow}
        </Button>
      )}
      <IconButton icon="undo" label={t.takeBack} onClick={onTakeBack} />
    </li>
  );
}
