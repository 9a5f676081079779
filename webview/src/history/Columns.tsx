import { historySourceNames, type Snippet } from "@wavedeck/protocol";
import { useAtomValue, useSetAtom } from "jotai";
import type { ReactNode } from "react";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { historyLayoutAtom } from "../preferences/preferences.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import type { Host } from "../rpc/host.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { baseName, parentOf, withTilde } from "../ui/paths.ts";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import { type Column, chosenAtom, type Listed, type Project, projectAtom, projectOf } from "./browsing.ts";
import { catalogOf } from "./catalog.ts";
import { useMessages } from "./messages.ts";
import { type ContentSearch, MOST_HITS } from "./useContentSearch.ts";

const LIST_LOOK = { className: "history-list", rowClassName: "history-row", rowHeight: 45 };

interface ColumnProps {
  host: Host;
  project: Project;
  goTo(column: Column): void;
}

function useProjectName(): (project: Project) => string {
  const t = useMessages();
  return ({ key }) => (key === null ? t.allProjects : key ? baseName(key) : t.noFolder);
}

export function ProjectColumn({ host, projects, project, goTo }: ColumnProps & { projects: Project[] }): ReactNode {
  const t = useMessages();
  const nameOf = useProjectName();
  const home = useAtomValue(host.infoAtom)?.home;
  const choose = useSetAtom(projectAtom);
  return (
    <div className="history-projects">
      <VirtualListbox
        {...LIST_LOOK}
        label={t.projects}
        rows={projects}
        chosen={project}
        onChoose={({ key }) => choose(key)}
        onClick={() => goTo("sessions")}
      >
        {(row) => (
          <div title={row.key ?? undefined}>
            <div className="line">
              <span className="grow truncate">{nameOf(row)}</span> <span className="muted small">{row.count}</span>
            </div>
            {row.key && (
              <div className="muted small truncate">
                {withTilde(home, parentOf(row.key).replace(/(.)[\\/]$/, "$1"))}
              </div>
            )}
          </div>
        )}
      </VirtualListbox>
    </div>
  );
}

export function SnippetText({ snippet: { before, match, after } }: { snippet: Snippet }): ReactNode {
  return (
    <>
      {before}
      <mark>{match}</mark>
      {after}
    </>
  );
}

interface SessionColumnProps extends ColumnProps {
  rows: Listed[];
  chosen: Listed | undefined;
  search: ContentSearch;
}

export function SessionColumn({ host, project, rows, chosen, search, goTo }: SessionColumnProps): ReactNode {
  const t = useMessages();
  const nameOf = useProjectName();
  const language = useAtomValue(languageAtom);
  const choose = useSetAtom(chosenAtom);
  const grouped = useAtomValue(historyLayoutAtom) === "grouped";
  const catalog = catalogOf(host);
  const problem = useAtomValue(catalog.problemAtom);
  const progress = useAtomValue(catalog.progressAtom);
  const scanned = useAtomValue(catalog.reportsAtom) !== null;
  const none = useAtomValue(catalog.sessionsAtom).length === 0;
  const busy = (progress && !scanned && t.scanning(progress.done, progress.total)) || (!search.ended && t.searching);
  const status = busy || (search.more && t.more(MOST_HITS)) || (search.incomplete && t.incomplete);
  return (
    <div className="history-sessions">
      {grouped && (
        <Button variant="quiet" icon="folder" className="history-project-button" onClick={() => goTo("projects")}>
          <span className="truncate">{nameOf(project)}</span>
          <Icon name="chevronDown" className="small" />
        </Button>
      )}
      {problem && <ProblemView problem={problem} onRetry={() => catalog.scan()} />}
      {search.problem && <ProblemView problem={search.problem} onRetry={search.retry} />}
      {rows.length > 0 ? (
        <VirtualListbox
          {...LIST_LOOK}
          label={t.conversations}
          rows={rows}
          chosen={chosen}
          onChoose={({ key }) => choose(key)}
          onClick={() => goTo("detail")}
        >
          {({ session, snippets }) => (
            <>
              <div className="truncate">{session.title}</div>
              {snippets?.[0] && (
                <div className="history-snippet muted small">
                  <SnippetText snippet={snippets[0]} />
                </div>
              )}
              <div className="line muted small">
                <span className="grow truncate">
                  {historySourceNames[session.source]}
                  {project.key === null && session.cwd && ` · ${baseName(projectOf(session))}`}
                </span>{" "}
                {formatMoment(session.updatedAt, language)}
              </div>
            </>
          )}
        </VirtualListbox>
      ) : problem || search.problem || busy ? (
        <div className="grow" />
      ) : scanned ? (
        <div className="empty-state">
          <h2>{none ? t.empty : t.noMatch}</h2>
          <p>{none ? t.emptyAdvice : t.noMatchAdvice}</p>
        </div>
      ) : (
        <Loading />
      )}
      <div role="status">
        {status && (
          <p className="history-status line muted small">
            <Icon name={busy ? "spinner" : "info"} className="small" />
            {status}
          </p>
        )}
      </div>
    </div>
  );
}
