import { useAtom, useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useLayoutEffect } from "react";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useQuery } from "../rpc/hooks.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { Menu, MenuChoices } from "../ui/Menu.tsx";
import { FileBrowser } from "./FileBrowser.tsx";
import { LeftoversNote } from "./LeftoversNote.tsx";
import { useKeptFocus, useRoom } from "./layout.ts";
import { useMessages } from "./messages.ts";
import type { Review } from "./review.ts";
import { useDecisions } from "./useDecisions.ts";

const ALL_TURNS = "";

interface ChangesPanelProps {
  review: Review;
  /** The element that the panel shares with the conversation. */
  chat: HTMLElement;
  onClose(next: "button" | "composer"): void;
}

export function ChangesPanel({ review, chat, onClose }: ChangesPanelProps): ReactNode {
  const t = useMessages();
  const language = useAtomValue(languageAtom);
  const { host, id: sessionId, stateAtom } = review.session;
  const state = useAtomValue(stateAtom);
  const all = useAtomValue(review.allAtom);
  const revision = useAtomValue(review.revisionAtom);
  const [chosenTurn, setTurn] = useAtom(review.turnAtom);
  const turns = all.value?.turns ?? [];
  const turn = turns.find(({ id }) => id === chosenTurn);
  const ofTurn = useQuery(host, "changes/list", turn ? { sessionId, turnId: turn.id } : null, revision);
  const { value, problem } = turn ? (ofTurn.loading ? { value: undefined, problem: undefined } : ofTurn) : all;
  const decisions = useDecisions(review, turn?.id);
  const beside = useRoom(chat);
  // With `:has` in its place, the browser would restyle the whole conversation at every delta.
  useLayoutEffect(() => {
    chat.dataset.changes = beside ? "beside" : "covering";
    return () => void delete chat.dataset.changes;
  }, [chat, beside]);
  const focusProps = useKeptFocus(chat, beside);
  const cwd = state?.cwd ?? "";

  const handleKey = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.defaultPrevented || event.nativeEvent.isComposing) return;
    // Otherwise the chat would take it to mean Stop.
    event.preventDefault();
    onClose("button");
  };
  const body = (): ReactNode => {
    if (problem) {
      return (
        <div className="empty-state">
          <ProblemView problem={problem} onRetry={() => review.refresh()} />
        </div>
      );
    }
    if (!value) return <Loading />;
    if (value.files.length === 0) {
      return (
        <div className="empty-state">
          <Icon name="changes" className="muted" />
          <h3>{t.empty}</h3>
          <p>{t.emptyAdvice}</p>
        </div>
      );
    }
    const showComposer = beside ? undefined : () => onClose("composer");
    return <FileBrowser files={value.files} {...{ review, cwd, decisions, showComposer }} />;
  };

  return (
    <section className="changes" aria-label={t.changesOf(state?.title ?? "")} onKeyDown={handleKey} {...focusProps}>
      <div className="toolbar">
        <h2>{t.changes}</h2>
        <Menu
          trigger={
            <Button variant="quiet" aria-label={`${t.show}: ${turn?.text ?? t.allTurns}`}>
              <span className="truncate">{turn?.text ?? t.allTurns}</span>
              <Icon name="chevronDown" className="small" />
            </Button>
          }
        >
          <MenuChoices
            label={t.show}
            value={turn?.id ?? ALL_TURNS}
            choices={[
              { value: ALL_TURNS, label: t.allTurns },
              ...turns.map(({ id, text, at, files }) => ({
                value: id,
                label: text,
                description: `${formatMoment(at, language)} · ${t.files(files)}`,
              })),
            ]}
            onChange={setTurn}
          />
        </Menu>
        <span className="grow" />
        {state?.canRedo && (
          <Button
            variant="link"
            icon="redo"
            title={t.redoHint}
            disabled={decisions.locked}
            onClick={() => decisions.redo()}
          >
            {t.redo}
          </Button>
        )}
        <IconButton icon="close" label={t.close} onClick={() => onClose("button")} />
      </div>
      <div className="changes-notes stack">
        {!beside && !!state?.asks.length && (
          <p className="line small" role="status">
            <Icon name="question" className="warning" />
            <span className="grow">{t.waiting}</span>
            <Button variant="link" onClick={() => onClose("composer")}>
              {t.showChat}
            </Button>
          </p>
        )}
        {decisions.problem && <ProblemView problem={decisions.problem} onDismiss={decisions.dismiss} />}
        <LeftoversNote session={review.session} cwd={cwd} onInsist={() => decisions.redo(true)} />
      </div>
      {body()}
    </section>
  );
}
