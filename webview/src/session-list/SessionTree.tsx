import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, type RefObject, useCallback, useEffect, useRef } from "react";
import { HostTag } from "../hosts/entry.tsx";
import { hashOf, openChat, openChatAtom } from "../navigation/navigation.ts";
import { sameChat } from "../navigation/panes.ts";
import { shownChatsAtom } from "../navigation/shown.ts";
import { store } from "../rpc/store.ts";
import { searchTextAtom } from "../search/filter.ts";
import { Icon } from "../ui/Icon.tsx";
import { baseName } from "../ui/paths.ts";
import { foldedAtom, toggleFolded } from "./folding.ts";
import { useMessages } from "./messages.ts";
import { RowList, type RowListHandle } from "./RowList.tsx";
import { SessionRow } from "./SessionRow.tsx";
import { type Group, isGroup, type TreeRow, treeRowsAtom } from "./tree.ts";

const ROW_PX = 28;

const keyOf = (row: TreeRow): string => (isGroup(row) ? row.key : hashOf(row));

/** The place of the focused pane's session among the rows, or -1. */
export function currentRow(): number {
  const open = store.get(openChatAtom);
  return store.get(treeRowsAtom).findIndex((row) => !isGroup(row) && sameChat(row, open));
}

export function SessionTree({ list }: { list: RefObject<RowListHandle | null> }): ReactNode {
  const t = useMessages();
  const rows = useAtomValue(treeRowsAtom);
  const open = useAtomValue(openChatAtom);
  const shown = useAtomValue(shownChatsAtom);
  useEffect(() => {
    const index = open.sessionId ? currentRow() : -1;
    if (index >= 0) list.current?.reveal(index);
  }, [open, list]);
  useEffect(() => store.sub(searchTextAtom, () => list.current?.reveal(0)), [list]);

  // A deleted row takes the focus with it, so the row that moves up into its place gets it.
  const lastFocused = useRef(0);
  const refocus = useCallback(() => {
    const { length } = store.get(treeRowsAtom);
    if (length > 0) list.current?.focus(Math.min(lastFocused.current, length - 1));
    else openChat(store.get(openChatAtom));
  }, [list]);

  return (
    <RowList
      ref={list}
      className="session-tree"
      label={t.byFolder}
      rows={rows}
      rowHeight={ROW_PX}
      keyOf={keyOf}
      skipped={isGroup}
      onFocus={({ target }) => {
        lastFocused.current = Number(target.closest("li")?.dataset.index ?? 0);
      }}
    >
      {(row) =>
        isGroup(row) ? (
          <GroupRow group={row} />
        ) : (
          <SessionRow
            session={row}
            current={sameChat(row, open)}
            shown={shown.some((chat) => sameChat(row, chat))}
            onDeleted={refocus}
          />
        )
      }
    </RowList>
  );
}

function GroupRow({ group: { key, host, folder, sessions } }: { group: Group }): ReactNode {
  const t = useMessages();
  const folded = useAtomValue(foldedAtom)?.has(key);
  const handleKey = (event: KeyboardEvent): void => {
    if (event.key === (folded ? "ArrowRight" : "ArrowLeft") && !event.altKey) toggleFolded(key);
  };
  return (
    <button
      type="button"
      className="group-row line"
      title={folder}
      aria-expanded={!folded}
      onClick={() => toggleFolded(key)}
      onKeyDown={handleKey}
    >
      <Icon name={folded ? "chevronRight" : "chevronDown"} className="muted" />
      <span className="truncate">{baseName(folder) || t.unreadableGroup}</span> <HostTag host={host} />
      <span className="muted small" aria-hidden>
        {sessions.length}
      </span>
    </button>
  );
}
