import "./board.css";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { AwayHosts } from "../hosts/entry.tsx";
import { hashOf, toggleBoard } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { type Status, statuses } from "../search/filter.ts";
import { useMessages as useSearchMessages } from "../search/messages.ts";
import {
  type ListedSession,
  listedSessionsAtom,
  listProgressAtom,
  projectName,
  reloadSessions,
} from "../session-list/listing.ts";
import { RowList } from "../session-list/RowList.tsx";
import { type Group, groupsAtom } from "../session-list/tree.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { Menu, MenuChoices } from "../ui/Menu.tsx";
import { baseName, parentOf } from "../ui/paths.ts";
import { CardLink } from "./CardLink.tsx";
import { Inbox } from "./Inbox.tsx";
import { useMessages } from "./messages.ts";

const CARD_PX = 56;

export function Board(): ReactNode {
  const t = useMessages();
  const groups = useAtomValue(groupsAtom).filter(({ folder }) => folder);
  const everything = useAtomValue(listedSessionsAtom);
  const { problem } = useAtomValue(listProgressAtom);
  const [projectKey, setProjectKey] = useState("");
  const project = groups.find(({ key }) => key === projectKey);
  const sessions = project?.sessions ?? everything;

  const handleKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape" && !event.defaultPrevented && !(event.target as Element).closest("input")) toggleBoard();
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it is a shortcut for the button inside it
    <div className="board" onKeyDown={handleKey}>
      <div className="toolbar">
        <IconButton icon="arrowLeft" label={t.back} onClick={toggleBoard} autoFocus />
        <h1 className="grow truncate">{t.title}</h1>
        <ProjectPicker groups={groups} project={project} onChange={setProjectKey} />
      </div>
      {problem && <ProblemView problem={problem} onRetry={reloadSessions} />}
      <div className="narrow-only">
        <AwayHosts />
      </div>
      <div className="board-columns">
        {statuses.map((status) => (
          <Column key={status} status={status} sessions={sessions.filter(({ summary }) => summary.status === status)} />
        ))}
      </div>
    </div>
  );
}

function ProjectPicker(props: { groups: Group[]; project?: Group; onChange(key: string): void }): ReactNode {
  const t = useMessages();
  const { groups, project, onChange } = props;
  const name = project ? projectName(project.host, project.folder) : t.allProjects;
  const hasNamesake = (folder: string): boolean =>
    groups.some((other) => other.folder !== folder && baseName(other.folder) === baseName(folder));
  const choices = groups.map(({ key, host, folder }) => ({
    value: key,
    label: projectName(host, folder),
    description: hasNamesake(folder) ? parentOf(folder) : undefined,
  }));
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="quiet" icon="folder" className="project-picker" aria-label={`${t.project}: ${name}`}>
          <span className="truncate">{name}</span>
          <Icon name="chevronDown" className="small" />
        </Button>
      }
    >
      <MenuChoices
        label={t.project}
        value={project?.key ?? ""}
        choices={[{ value: "", label: t.allProjects }, ...choices]}
        onChange={onChange}
      />
    </Menu>
  );
}

function Column({ status, sessions }: { status: Status; sessions: ListedSession[] }): ReactNode {
  const t = useMessages();
  const name = useSearchMessages().statuses[status];
  const { complete, problem } = useAtomValue(listProgressAtom);
  const titleId = useId();
  const empty = complete || problem ? <p className="board-empty muted">{t.empty}</p> : <Loading />;
  return (
    <section className="board-column" data-status={status} aria-labelledby={titleId}>
      <h2 id={titleId} className="line" tabIndex={-1}>
        <span className={`dot ${status}`} />
        {name} <span className="muted">{sessions.length}</span>
      </h2>
      {status === "waiting" ? (
        <Inbox sessions={sessions} />
      ) : (
        <RowList label={name} rows={sessions} rowHeight={CARD_PX} keyOf={hashOf}>
          {(session) => (
            <div className="card">
              <CardLink session={session} />
            </div>
          )}
        </RowList>
      )}
      {sessions.length === 0 && empty}
    </section>
  );
}
