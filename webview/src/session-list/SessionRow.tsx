import { useAtomValue } from "jotai";
import { type KeyboardEvent, memo, type ReactNode, useState } from "react";
import { StaleMark } from "../hosts/entry.tsx";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { openBeside } from "../navigation/navigation.ts";
import { renameSession } from "../rename/rename.tsx";
import { useAway } from "../rpc/remotes.ts";
import { deleteSession } from "../session-actions/actions.tsx";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { sessionLink } from "./link.ts";
import type { ListedSession } from "./listing.ts";
import { useMessages } from "./messages.ts";

interface SessionRowProps {
  session: ListedSession;
  /** In the focused pane. */
  current: boolean;
  /** In any pane that the user can see. */
  shown: boolean;
  onDeleted(): void;
}

export const SessionRow = memo(function SessionRow({ session, current, shown, onDeleted }: SessionRowProps): ReactNode {
  const t = useMessages();
  const language = useAtomValue(languageAtom);
  const { summary } = session;
  const title = summary.title || t.untitled;
  // The buttons cost more to draw than the rest of a row, so they wait for the pointer or the focus.
  const [approached, setApproached] = useState(false);
  const [menuOpen, setMenuOpen] = useState(false);
  const remove = (): void => deleteSession(session, onDeleted);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these serve the link and the buttons inside it
    <div
      className="session-row"
      data-shown={shown}
      onPointerMove={() => setApproached(true)}
      onFocus={() => setApproached(true)}
      onKeyDown={moveAlongRow}
      onContextMenu={(event) => {
        event.preventDefault();
        setMenuOpen(true);
      }}
    >
      <a
        className="line"
        title={summary.problem?.message ?? title}
        aria-current={current ? "page" : undefined}
        {...sessionLink(session)}
      >
        <span className="grow truncate">{title}</span>{" "}
        <span className="session-mark">
          <Mark session={session} shown={shown} />
        </span>{" "}
        <span className="session-time muted small">{formatMoment(summary.createdAt, language)}</span>
      </a>
      {(approached || menuOpen) && (
        <div className="session-buttons">
          <IconButton icon="trash" tabIndex={-1} label={t.delete} onClick={remove} />
          <Menu
            align="end"
            open={menuOpen}
            onOpenChange={setMenuOpen}
            trigger={<IconButton icon="more" tabIndex={-1} label={t.more} />}
          >
            <MenuItem icon="beside" label={t.openBeside} onSelect={() => openBeside(session)} />
            <MenuItem icon="edit" label={t.rename} onSelect={() => renameSession(session)} />
            <MenuItem icon="trash" className="destructive" label={t.delete} onSelect={remove} />
          </Menu>
        </div>
      )}
    </div>
  );
});

/** A session in view shows its own approvals and results, so its row only says that it runs. */
function Mark({ session, shown }: { session: ListedSession; shown: boolean }): ReactNode {
  const t = useMessages();
  const { problem, status, unread } = session.summary;
  const away = useAway(session.host);
  const dot = (kind: string, label: string): ReactNode => (
    <span className={`dot ${kind}`} role="img" aria-label={label} title={label} />
  );
  if (problem) return <Icon name="error" className="danger" label={t.unreadable} />;
  if (away && status !== "idle") return <StaleMark />;
  if (status === "waiting" && !shown) return dot("waiting", t.waiting);
  if (status !== "idle") return <Icon name="spinner" className="muted" label={t.running} />;
  return unread && !shown && dot("idle", t.unread);
}

/** The buttons are no tab stops; the left and right arrows lead to them. */
function moveAlongRow(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("a, button")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0 || event.altKey) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
