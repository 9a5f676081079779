import type { Snippet } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useId } from "react";
import { findInSession } from "../find/find.ts";
import { sessionLink } from "../session-list/link.ts";
import { type ListedSession, listedSessionsAtom, listingOf, projectName, projectOf } from "../session-list/listing.ts";
import { treeRowsAtom } from "../session-list/tree.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";
import { MOST_HITS, useContentSearch } from "./useContentSearch.ts";

/** Short enough that the match is on a snippet's first line or second in a narrow list. */
const LEAD_IN = 24;

export function ContentHits({ query }: { query: string }): ReactNode {
  const t = useMessages();
  const titleId = useId();
  const { hits, outcome, retry } = useContentSearch(query);
  const titlesMatch = useAtomValue(treeRowsAtom).length > 0;
  // Renames and deletions show in the hits too.
  useAtomValue(listedSessionsAtom);
  return (
    <section className="content-hits" aria-labelledby={titleId}>
      <h2 id={titleId} className="menu-label">
        {t.contentHits}
      </h2>
      <div className="scroller">
        <ul className="plain-list" onKeyDown={moveFocus}>
          {hits.map(({ host, id, snippets }) => {
            const session = listingOf(host).get(id);
            return session && <Hit key={`${host.id} ${id}`} session={session} snippets={snippets} query={query} />;
          })}
        </ul>
        <div className="hits-note muted small" role="status">
          {!outcome && (
            <p className="line">
              <Icon name="spinner" className="small" />
              {t.searching}
            </p>
          )}
          {outcome?.failure !== undefined && (
            <p className="line" title={outcome.failure}>
              {t.unavailable}
              <Button variant="link" onClick={retry}>
                {t.retry}
              </Button>
            </p>
          )}
          {outcome && outcome.unsearched.length > 0 && (
            <p className="line">
              {t.unsearched(outcome.unsearched.join(", "))}
              <Button variant="link" onClick={retry}>
                {t.retry}
              </Button>
            </p>
          )}
          {outcome && outcome.failure === undefined && hits.length === 0 && <p>{titlesMatch ? t.noHits : t.noMatch}</p>}
          {outcome?.more && <p>{t.tooMany(MOST_HITS)}</p>}
          {outcome?.incomplete && <p>{t.incomplete}</p>}
        </div>
      </div>
    </section>
  );
}

function Hit({ session, snippets, query }: { session: ListedSession; snippets: Snippet[]; query: string }): ReactNode {
  const { title } = session.summary;
  return (
    <li className="hit">
      {snippets.map(({ itemId, before, match, after }, index) => (
        <a key={itemId} {...sessionLink(session, () => findInSession(session, { query, itemId }))}>
          {index === 0 && (
            <span className="line">
              <span className="grow truncate">{title}</span>{" "}
              <span className="hit-folder muted small truncate">
                {projectName(session.host, projectOf(session.summary))}
              </span>{" "}
            </span>
          )}
          <span className="snippet muted small">
            {shortened(before)}
            <mark>{match}</mark>
            {after}
          </span>
        </a>
      ))}
    </li>
  );
}

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > LEAD_IN ? `…${characters.slice(-LEAD_IN).join("")}` : text;
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const at = links.indexOf(event.target as HTMLAnchorElement);
  const target = { ArrowDown: (at + 1) % links.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (target === undefined) return;
  event.preventDefault();
  links.at(target)?.focus();
}
