import "./tools.css";
import type { ItemOf } from "@wavedeck/protocol";
import { type PrimitiveAtom, useAtom } from "jotai";
import type { ReactNode } from "react";
import { SentAttachment } from "../attachments/Attachments.tsx";
import { DiffStat, DiffView } from "../diff/DiffView.tsx";
import type { FileReference } from "../ide/references.ts";
import { FileName, OpenFile, RunInTerminal, ShowDiff } from "../ide/slots.tsx";
import { CodeBlock } from "../markdown/CodeBlock.tsx";
import { Markdown } from "../markdown/Markdown.tsx";
import type { Host } from "../rpc/host.ts";
import type { Fold } from "../session/rows.ts";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";
import { Output } from "./Output.tsx";
import { fileOf, isKnownTool, type Summary, summarize, textArgument } from "./summary.ts";
import { TodoList } from "./TodoList.tsx";

type Call = ItemOf<"tool">;

interface ToolRowProps {
  call: Call;
  foldAtom: PrimitiveAtom<Fold>;
  host: Host;
  cwd: string;
}

export function ToolRow({ call, foldAtom, host, cwd }: ToolRowProps): ReactNode {
  const t = useMessages();
  const [fold, setFold] = useAtom(foldAtom);
  const diff = call.detail?.diff;
  // Edits are what the user most needs to see, so they alone start unfolded.
  const open = fold ? fold !== "closed" : diff !== undefined && call.status === "done";
  const whole = fold === "whole" || fold === "found";
  const hasBody =
    call.text || call.detail || call.images || (call.name !== "Read" && Object.keys(call.input).length > 0);
  const file = fileOf(call);
  const applied = call.status === "done";
  return (
    <div className="call">
      <Disclosure
        open={open}
        onToggle={(opened) => setFold(opened ? "open" : "closed")}
        summary={
          <CallLine {...summarize(call, cwd, t)} file={file} status={call.status} exitCode={call.detail?.exitCode}>
            {diff && <DiffStat diff={diff} />}
          </CallLine>
        }
      >
        {hasBody && (
          <div className="unfolded stack">
            {diff && (
              <DiffView
                diff={diff}
                applied={applied}
                flat={fold === "found"}
                onShowAll={whole ? undefined : () => setFold("whole")}
              />
            )}
            <CallBody call={call} host={host} />
          </div>
        )}
      </Disclosure>
      <div className="call-actions">
        {diff && <ShowDiff diff={diff} applied={applied} />}
        {file && <OpenFile file={file} />}
        {/* Only once it is unfolded has the user seen all of the command. */}
        {open && call.name === "Bash" && <RunInTerminal command={textArgument(call, "command")} />}
      </div>
    </div>
  );
}

/** A command that the user ran with `!`. They asked for its output, so it starts unfolded. */
export function ShellRow({ run, foldAtom }: { run: ItemOf<"shell">; foldAtom: PrimitiveAtom<Fold> }): ReactNode {
  const [fold, setFold] = useAtom(foldAtom);
  return (
    <div className="call">
      <Disclosure
        open={fold !== "closed"}
        onToggle={(opened) => setFold(opened ? "open" : "closed")}
        summary={
          <CallLine icon="terminal" verb="!" subject={run.command} status={run.status} exitCode={run.exitCode} />
        }
      >
        {run.text && (
          <div className="unfolded">
            <Output text={run.text} command="" />
          </div>
        )}
      </Disclosure>
      <div className="call-actions">
        <RunInTerminal command={run.command} />
      </div>
    </div>
  );
}

type CallLineProps = Summary & {
  status: Call["status"];
  exitCode?: number;
  file?: FileReference;
  children?: ReactNode;
};

export function CallLine({ icon, verb, subject, note, status, exitCode, file, children }: CallLineProps): ReactNode {
  const t = useMessages();
  const active = status === "pending" || status === "running";
  const outcome = exitCode ? t.exitCode(exitCode) : !active && status !== "done" && t.statuses[status];
  return (
    <>
      {active ? <Icon name="spinner" label={t.statuses[status]} /> : <Icon name={icon} />}
      <span className="call-verb truncate">{verb}</span>{" "}
      {subject && (
        <code className="truncate">
          <FileName file={file}>{subject}</FileName>
        </code>
      )}{" "}
      {note && <span className="small">{note}</span>} {children}{" "}
      {outcome && (
        <span className="call-outcome small" data-status={exitCode ? "failed" : status}>
          {outcome}
        </span>
      )}
    </>
  );
}

function CallBody({ call, host }: { call: Call; host: Host }): ReactNode {
  const t = useMessages();
  const { name, text, status, detail = {}, images } = call;
  const result = text && <Output text={text} />;
  const failure = status !== "done" && result;
  if (name === "Bash") return <Output text={text} command={textArgument(call, "command")} />;
  if (detail.diff) return failure;
  if (detail.todos) return <TodoList todos={detail.todos} />;
  if (name === "ExitPlanMode") {
    return (
      <>
        <Markdown text={textArgument(call, "plan")} />
        {failure}
      </>
    );
  }
  if (detail.answers) {
    return detail.answers.map(({ question, answer }) => (
      <div key={question}>
        <p className="muted">{question}</p>
        <p>{answer}</p>
      </div>
    ));
  }
  return (
    <>
      {(!isKnownTool(name, t) || !text) && <CodeBlock code={JSON.stringify(call.input, null, 2)} language="json" />}
      {images?.map((image) => (
        <SentAttachment key={image.id} host={host} attachment={image} />
      ))}
      {result}
    </>
  );
}
