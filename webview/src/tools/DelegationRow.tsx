import type { ItemOf } from "@wavedeck/protocol";
import { useAtom, useAtomValue } from "jotai";
import { memo, type ReactNode, useEffect, useState } from "react";
import { Markdown } from "../markdown/Markdown.tsx";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useQuery } from "../rpc/hooks.ts";
import type { Row } from "../session/rows.ts";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";
import { Output } from "./Output.tsx";
import { summarize, textArgument } from "./summary.ts";
import { CallLine, ToolRow } from "./ToolRow.tsx";

/** How many of the latest steps show while it runs, and how many more each click adds. */
const GLIMPSE = 3;
const PAGE = 40;

interface CallProps {
  call: ItemOf<"tool">;
  row: Row;
  session: Session | Pick<Session, "host">;
  cwd: string;
}

export function CallRow(props: CallProps): ReactNode {
  const { call, row, session, cwd } = props;
  if (call.name === "Agent" || call.name === "Skill") return <DelegationRow {...props} />;
  return <ToolRow call={call} foldAtom={row.foldAtom} host={session.host} cwd={cwd} />;
}

/** A subagent or a skill, with what it does nested beneath it. */
function DelegationRow({ call, row, session, cwd }: CallProps): ReactNode {
  const t = useMessages();
  const [fold, setFold] = useAtom(row.foldAtom);
  const open = fold !== undefined && fold !== "closed";
  const { name, status, text } = call;
  const task = textArgument(call, "prompt");
  const report = name === "Agent" && status === "done";
  const glimpse = !fold && status === "running";
  const steps = "rows" in session && (
    <Steps session={session} parent={call.id} cwd={cwd} glimpse={glimpse} report={report ? text : undefined} />
  );
  return (
    <div className="call">
      <Disclosure
        open={open}
        onToggle={(opened) => setFold(opened ? "open" : "closed")}
        summary={<CallLine {...summarize(call, cwd, t)} status={status} />}
      >
        {status !== "pending" && (
          <div className="steps">
            {task && (
              <Scroller label={t.task} className="steps-task muted">
                {task}
              </Scroller>
            )}
            {steps}
            {text && (report ? <Markdown text={text} /> : <Output text={text} />)}
          </div>
        )}
      </Disclosure>
      {glimpse && <div className="steps">{steps}</div>}
    </div>
  );
}

interface StepsProps {
  session: Session;
  parent: string;
  cwd: string;
  glimpse: boolean;
  /** The subagent's last words, which the row shows by itself. */
  report?: string;
}

function Steps({ session, parent, cwd, glimpse, report }: StepsProps): ReactNode {
  const t = useMessages();
  const nested = useAtomValue(session.rows.nestedAtom);
  const rows = nested.under(parent);
  const list = useAtomValue(rows.listAtom);
  const [most, setMost] = useState(PAGE);
  const { value, problem } = useQuery(
    session.host,
    "session/steps",
    { sessionId: session.id, itemId: parent },
    nested.revision,
  );
  // After a new snapshot, only a new answer may fill the rows.
  useEffect(() => value && rows.fill(value), [value]);
  const shown = list.slice(glimpse ? -GLIMPSE : -most);
  return (
    <>
      {problem && <ProblemView problem={problem} past />}
      {!glimpse && list.length > most && (
        <Button variant="link" onClick={() => setMost(most + PAGE)}>
          {t.earlierSteps(list.length - most)}
        </Button>
      )}
      {shown.map((row) => (
        <Step key={row.id} row={row} session={session} cwd={cwd} glimpse={glimpse} report={report} />
      ))}
    </>
  );
}

const Step = memo(function Step({
  row,
  session,
  cwd,
  glimpse,
  report,
}: Omit<StepsProps, "parent"> & { row: Row }): ReactNode {
  const t = useMessages();
  const item = useAtomValue(row.itemAtom);
  if (item.type === "tool") {
    if (!glimpse) return <CallRow call={item} row={row} session={session} cwd={cwd} />;
    return (
      <div className="disclosure">
        <CallLine {...summarize(item, cwd, t)} status={item.status} exitCode={item.detail?.exitCode} />
      </div>
    );
  }
  if (item.type === "reasoning") return item.streaming && <p className="disclosure">{t.thinking}</p>;
  if (item.type !== "text" || item.text.trim() === report) return null;
  if (!glimpse) return <Markdown text={item.text} streaming={item.streaming} />;
  return (
    <p className="disclosure">
      <span className="truncate">{item.text.trimEnd().split("\n").at(-1)}</span>
    </p>
  );
});
