import "./session-list.css";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { HistoryButton } from "../history/entry.tsx";
import { AwayHosts } from "../hosts/entry.tsx";
import { withKeys } from "../navigation/keys.ts";
import { lazyView } from "../navigation/lazy.tsx";
import {
  newChatAddress,
  openBeside,
  openChat,
  openChatAtom,
  screenAtom,
  toggleBoard,
} from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { store } from "../rpc/store.ts";
import { contentQueryAtom } from "../search/filter.ts";
import { useMessages as useSearchMessages } from "../search/messages.ts";
import { SearchBar } from "../search/SearchBar.tsx";
import { SettingsButton } from "../settings/SettingsButton.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { Loading } from "../ui/Loading.tsx";
import { TrashButtons } from "../worktree/entry.tsx";
import { foldedAtom } from "./folding.ts";
import { wantsBeside } from "./link.ts";
import { listedSessionsAtom, listProgressAtom, reloadSessions, waitingSessionsAtom } from "./listing.ts";
import { useMessages } from "./messages.ts";
import type { RowListHandle } from "./RowList.tsx";
import { currentRow, SessionTree } from "./SessionTree.tsx";
import { isGroup, treeRowsAtom } from "./tree.ts";

const ContentHits = lazyView(async () => (await import("../search/ContentHits.tsx")).ContentHits);

export function SessionList(): ReactNode {
  const t = useMessages();
  const screen = useAtomValue(screenAtom);
  const waiting = useAtomValue(waitingSessionsAtom).length;
  const nav = useRef<HTMLElement>(null);
  const list = useRef<RowListHandle>(null);

  const focusFirstResult = (): void => {
    const rows = store.get(treeRowsAtom);
    if (rows.length > 0)
      list.current?.focus(
        Math.max(
          0,
          rows.findIndex((row) => !isGroup(row)),
        ),
      );
    else nav.current?.querySelector("a")?.focus();
  };
  // In a narrow view the list replaces the chat, along with the button that had the focus.
  useEffect(() => {
    if (screen !== "sessions") return;
    queueMicrotask(() => {
      if (nav.current?.contains(document.activeElement)) return;
      if (currentRow() >= 0) list.current?.focus(currentRow());
      else nav.current?.querySelector("input")?.focus();
    });
  }, [screen]);

  const backToChat = (): void => openChat(store.get(openChatAtom));
  const handleKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !event.defaultPrevented) backToChat();
  };

  return (
    <nav ref={nav} className="session-list" aria-label={t.sessions} onKeyDown={handleKey}>
      <div className="toolbar">
        <h1 className="grow">{t.sessions}</h1>
        <IconButton
          icon="board"
          label={t.board}
          title={withKeys(t.board, "B")}
          aria-pressed={screen === "board"}
          data-count={waiting || undefined}
          onClick={toggleBoard}
        />
        <HistoryButton />
        <SettingsButton />
        <IconButton icon="arrowRight" className="narrow-only" label={t.backToChat} onClick={backToChat} />
      </div>
      <div className="session-list-top stack">
        <SearchBar onArrowDown={focusFirstResult} />
        <Button
          icon="add"
          title={withKeys(t.newChat, "N")}
          onClick={(event) => (wantsBeside(event) ? openBeside : openChat)(newChatAddress())}
        >
          {t.newChat}
        </Button>
      </div>
      <AwayHosts />
      <SessionTree list={list} />
      <TreeNote />
      <Hits />
      <TrashButtons />
    </nav>
  );
}

/** Says why the tree has no rows, or not all. */
function TreeNote(): ReactNode {
  const t = useMessages();
  const { noMatch } = useSearchMessages();
  const { complete, everyHostListed, problem } = useAtomValue(listProgressAtom);
  const hasRows = useAtomValue(treeRowsAtom).length > 0;
  const hasSessions = useAtomValue(listedSessionsAtom).length > 0;
  const foldingKnown = useAtomValue(foldedAtom) !== null;
  const contentSearched = useAtomValue(contentQueryAtom) !== null;
  if (problem) return <ProblemView problem={problem} onRetry={reloadSessions} />;
  // With a search of the messages beneath, only that can tell whether nothing matches.
  if (hasRows || contentSearched) return null;
  if (!complete || !foldingKnown) return <Loading />;
  if (!hasSessions && !everyHostListed) return null;
  return (
    <div className="empty-state" role="status">
      <p>{hasSessions ? noMatch : t.empty}</p>
    </div>
  );
}

function Hits(): ReactNode {
  const query = useAtomValue(contentQueryAtom);
  return query !== null && <ContentHits query={query} />;
}
