import "./history.css";
import { useAtom, useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import { flushSync } from "react-dom";
import { HostGate, HostNotice } from "../hosts/entry.tsx";
import { historyLayoutAtom } from "../preferences/preferences.ts";
import type { Host } from "../rpc/host.ts";
import { useAway } from "../rpc/remotes.ts";
import { TerminalPanel } from "../terminal/TerminalPanel.tsx";
import {
  byLabel,
  type Column,
  chosenAtom,
  columnAtom,
  type Project,
  projectAtom,
  projectOf,
  projectsOf,
  queryAtom,
  sourceAtom,
  withHits,
} from "./browsing.ts";
import { ProjectColumn, SessionColumn } from "./Columns.tsx";
import { catalogOf } from "./catalog.ts";
import { Detail, type DetailKeys } from "./Detail.tsx";
import { Toolbar } from "./Toolbar.tsx";
import { useContentSearch } from "./useContentSearch.ts";

const STEPS: Record<string, number> = { ArrowLeft: -1, h: -1, ArrowRight: 1, l: 1 };

interface HistoryViewProps {
  host: Host;
  onHost(host: Host): void;
  onLeave(): void;
}

export function HistoryView({ host, onHost, onLeave }: HistoryViewProps): ReactNode {
  const catalog = catalogOf(host);
  useEffect(() => catalog.watch(), [catalog]);
  const sessions = useAtomValue(catalog.sessionsAtom);
  const query = useAtomValue(queryAtom);
  const source = useAtomValue(sourceAtom);
  const grouped = useAtomValue(historyLayoutAtom) === "grouped";
  const search = useContentSearch(host, query, source);

  const matching = useMemo(
    () => withHits(byLabel(sessions, query, source), search.hits, sessions),
    [sessions, query, source, search.hits],
  );
  const projects = useMemo(() => projectsOf(matching), [matching]);
  const projectKey = useAtomValue(projectAtom);
  const project = (projects.find(({ key }) => grouped && key === projectKey) ?? projects[0]) as Project;
  const rows = useMemo(
    () => (project.key === null ? matching : matching.filter(({ session }) => projectOf(session) === project.key)),
    [matching, project.key],
  );
  const [chosenKey, setChosenKey] = useAtom(chosenAtom);
  const chosen = rows.find(({ key }) => key === chosenKey) ?? rows[0];
  // Once the list has settled, a conversation that rises to its top must not take the place of the one being read.
  const settled = useAtomValue(catalog.reportsAtom) !== null;
  useEffect(() => {
    if (settled && chosen) setChosenKey(chosen.key);
  }, [settled, chosen, setChosenKey]);

  const unheard = useAway(host) && !settled;

  const columns: Column[] = [
    ...(grouped ? ["projects" as const] : []),
    "sessions",
    ...(chosen ? ["detail" as const] : []),
  ];
  const [wanted, setColumn] = useAtom(columnAtom);
  const root = useRef<HTMLDivElement>(null);
  const goTo = (column: Column): void => {
    // It may be hidden until it is in front.
    flushSync(() => setColumn(column));
    const target = column === "detail" ? ".history-detail" : `.history-${column} [role=listbox]`;
    (root.current?.querySelector<HTMLElement>(target) ?? root.current?.querySelector("input"))?.focus();
  };

  const detailKeys = useRef<DetailKeys>(null);
  const onKeyDown = (event: KeyboardEvent): void => {
    const target = event.target as HTMLElement;
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.closest("input, dialog, [role=menu], [role=dialog], .host-gate, .host-notice, .terminal-panel")) return;
    const here = columns.findIndex((column) => target.closest(`.history-${column}`));
    const key = event.key === "Enter" && columns[here] === "projects" ? "ArrowRight" : event.key;
    const beside = here >= 0 && STEPS[key] && columns[here + STEPS[key]];
    const onControl = key === "Enter" && target.closest("button, a");
    const action = onControl ? undefined : detailKeys.current?.[key];
    if (beside) goTo(beside);
    else if (key === "/") root.current?.querySelector("input")?.select();
    else if (key === "Escape" && columns[here] === "detail") goTo("sessions");
    else if (key === "Escape" || key === "q") onLeave();
    else if (!action) return;
    else if (!event.repeat || key !== "Enter") action();
    event.preventDefault();
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys of everything inside
    <div ref={root} className="history" onKeyDown={onKeyDown}>
      <Toolbar host={host} goTo={goTo} onHost={onHost} onLeave={onLeave} />
      {unheard ? <HostGate host={host} /> : <HostNotice host={host} />}
      <div className="history-columns" hidden={unheard} data-column={columns.includes(wanted) ? wanted : "sessions"}>
        {grouped && <ProjectColumn host={host} projects={projects} project={project} goTo={goTo} />}
        <SessionColumn host={host} project={project} rows={rows} chosen={chosen} search={search} goTo={goTo} />
        {chosen ? (
          <Detail key={chosen.key} ref={detailKeys} host={host} listed={chosen} onBack={() => goTo("sessions")} />
        ) : (
          <div className="history-detail" />
        )}
      </div>
      <TerminalPanel onEmpty={() => goTo(wanted)} />
    </div>
  );
}
