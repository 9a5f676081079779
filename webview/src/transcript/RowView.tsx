import { type ItemOf, type ProblemCode, toProblem } from "@wavedeck/protocol";
import { useAtom, useAtomValue } from "jotai";
import { memo, type ReactNode } from "react";
import { FileChip, SentAttachment } from "../attachments/Attachments.tsx";
import { draftOf } from "../composer/draft.ts";
import { toTyped } from "../composer/prompt.ts";
import { formatTokens } from "../i18n/format.ts";
import { Markdown } from "../markdown/Markdown.tsx";
import { useProblemTexts } from "../problems/messages.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { openRewind } from "../rewind/entry.tsx";
import type { Host } from "../rpc/host.ts";
import type { Row } from "../session/rows.ts";
import type { Session } from "../session/session.ts";
import { forkSession } from "../session-actions/actions.tsx";
import { CallRow } from "../tools/DelegationRow.tsx";
import { ShellRow } from "../tools/ToolRow.tsx";
import { Boundary } from "../ui/Boundary.tsx";
import { Button } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { HookRow, MemoryRow } from "./ExtensionRows.tsx";
import { MessageActions } from "./MessageActions.tsx";
import { useMessages } from "./messages.ts";

interface RowViewProps {
  /** A conversation that is only read has just its host. */
  session: Session | Pick<Session, "host">;
  row: Row;
  cwd: string;
  /** The conversation rests at this row. */
  final: boolean;
}

export const RowView = memo(function RowView(props: RowViewProps): ReactNode {
  return (
    <Boundary fallback={(error) => <ProblemView problem={toProblem(error)} past />}>
      <ItemView {...props} />
    </Boundary>
  );
});

function ItemView({ session, row, cwd, final }: RowViewProps): ReactNode {
  const t = useMessages();
  const item = useAtomValue(row.itemAtom);
  const fork = "id" in session ? () => forkSession({ host: session.host, sessionId: session.id }, row.id) : undefined;
  switch (item.type) {
    case "user": {
      const rewind = "id" in session ? () => openRewind(session, { id: item.id, text: item.prompt.text }) : undefined;
      return <UserMessage host={session.host} message={item} onFork={fork} onRewind={rewind} />;
    }
    case "text":
      return (
        <div className="reply">
          <Markdown text={item.text} streaming={item.streaming} />
          {!item.streaming && <MessageActions text={item.text} copyLabel={t.copyReply} onFork={fork} />}
        </div>
      );
    case "reasoning":
      return <Aside row={row} icon="idea" label={item.streaming ? t.thinking : t.thought} {...item} />;
    case "compaction": {
      const counted = t.compacted(formatTokens(item.tokensBefore), formatTokens(item.tokensAfter));
      const label = item.tokensBefore > 0 ? counted : t.compactedElsewhere;
      return <Aside row={row} icon="compact" label={label} text={item.text} />;
    }
    case "tool":
      return <CallRow call={item} row={row} session={session} cwd={cwd} />;
    case "shell":
      return <ShellRow run={item} foldAtom={row.foldAtom} />;
    case "clear":
      return <p className="divider muted small">{t.cleared}</p>;
    case "hook":
      return <HookRow item={item} foldAtom={row.foldAtom} />;
    case "memory":
      return <MemoryRow item={item} foldAtom={row.foldAtom} />;
    case "notice":
      return <Notice session={session} notice={item} final={final} />;
  }
}

interface UserMessageProps {
  host: Host;
  message: ItemOf<"user">;
  onFork?(): void;
  onRewind?(): void;
}

function UserMessage({ host, message, ...actions }: UserMessageProps): ReactNode {
  const t = useMessages();
  const { text, files = [], attachments = [] } = message.prompt;
  return (
    <div className="user-message">
      <article className="stack" aria-label={t.you}>
        {text.length > LONG_MESSAGE ? <LongText text={text} label={t.you} /> : text && <p>{text}</p>}
        {files.length + attachments.length > 0 && (
          <div className="chips">
            {files.map((path) => (
              <FileChip key={path} path={path} />
            ))}
            {attachments.map((attachment) => (
              <SentAttachment key={attachment.id} host={host} attachment={attachment} />
            ))}
          </div>
        )}
      </article>
      <MessageActions text={text} copyLabel={t.copyMessage} {...actions} />
    </div>
  );
}

/** A pasted log gets a box of its own to scroll in, instead of burying the conversation. */
const LONG_MESSAGE = 1200;

/** In pieces of whole lines, so that the browser lays out only those in view. */
function LongText({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <Scroller label={label} className="long-text">
      {Array.from(text.matchAll(/.{1,4000}[^\n]{0,4000}\n?/gsu), ({ 0: piece, index }) => (
        <span key={index}>{piece}</span>
      ))}
    </Scroller>
  );
}

/** Text that the model wrote for itself, folded until asked for. */
function Aside(props: { row: Row; icon: IconName; label: string; text: string; streaming?: boolean }): ReactNode {
  const [fold, setFold] = useAtom(props.row.foldAtom);
  return (
    <Disclosure
      open={fold !== undefined && fold !== "closed"}
      onToggle={(opened) => setFold(opened ? "open" : "closed")}
      summary={
        <>
          <Icon name={props.icon} />
          <span className="truncate">{props.label}</span>
        </>
      }
    >
      {props.text && (
        <div className="aside muted">
          <Markdown text={props.text} streaming={props.streaming} />
        </div>
      )}
    </Disclosure>
  );
}

const QUIET: ProblemCode[] = ["stopped", "interrupted", "nothingToCompact", "agentForgot", "untrustedSkill"];
const NOT_HELPED_BY_CONTINUING: ProblemCode[] = [
  "noModel",
  "contextOverflow",
  "refusal",
  "looping",
  "commandFailed",
  "untrustedSkill",
  "hookRefused",
  "mcp",
  "compactionFailed",
  "nothingToCompact",
  "damaged",
  "newerFormat",
  "folderMissing",
];

function Notice({
  session,
  notice: { problem, prompt },
  final,
}: Pick<RowViewProps, "session" | "final"> & { notice: ItemOf<"notice"> }): ReactNode {
  const t = useMessages();
  const [headline, advice] = useProblemTexts()[problem.code];
  const quiet = QUIET.includes(problem.code);
  const proceed = final && "act" in session && !NOT_HELPED_BY_CONTINUING.includes(problem.code) && (
    <Button
      variant={quiet ? "link" : "plain"}
      onClick={() => session.act("session/send", { prompt: { text: t.continue } })}
    >
      {t.continue}
    </Button>
  );
  return quiet ? (
    <div className="disclosure" title={advice}>
      <Icon name="info" />
      {headline}
      {proceed}
    </div>
  ) : (
    <div className="notice">
      <ProblemView problem={problem} past={!final}>
        {proceed}
        {prompt && "id" in session && (
          <Button onClick={() => draftOf({ host: session.host, sessionId: session.id }).restore(toTyped(prompt))}>
            {t.editMessage}
          </Button>
        )}
      </ProblemView>
    </div>
  );
}
