import { historySourceNames } from "@wavedeck/protocol";
import { useAtom, useAtomValue, useSetAtom } from "jotai";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { HostPicker } from "../hosts/entry.tsx";
import { historyLayoutAtom, historyLayouts } from "../preferences/preferences.ts";
import type { Host } from "../rpc/host.ts";
import { NewTerminalButton } from "../terminal/TerminalPanel.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { Input } from "../ui/Fields.tsx";
import { Menu, MenuChoices } from "../ui/Menu.tsx";
import { type Column, chosenAtom, columnAtom, projectAtom, queryAtom, sourceAtom } from "./browsing.ts";
import { catalogOf } from "./catalog.ts";
import { useMessages } from "./messages.ts";
import { SourcesDialog } from "./SourcesDialog.tsx";

interface ToolbarProps {
  host: Host;
  goTo(column: Column): void;
  onHost(host: Host): void;
  onLeave(): void;
}

export function Toolbar({ host, goTo, onHost, onLeave }: ToolbarProps): ReactNode {
  const t = useMessages();
  const [query, setQuery] = useAtom(queryAtom);
  const [source, setSource] = useAtom(sourceAtom);
  const [layout, setLayout] = useAtom(historyLayoutAtom);
  const [project, setProject] = useAtom(projectAtom);
  const setChosen = useSetAtom(chosenAtom);
  const setColumn = useSetAtom(columnAtom);
  const [showingSources, setShowingSources] = useState(false);
  const reports = useAtomValue(catalogOf(host).reportsAtom) ?? [];
  const faults = reports.flatMap(({ examples }) => examples).filter(({ reason }) => reason !== "empty").length;

  const ask = (text: string): void => {
    setQuery(text);
    setProject(null);
    setChosen(null);
    setColumn("sessions");
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "ArrowDown") goTo("sessions");
    else if (event.key === "Enter") goTo("detail");
    else if (event.key === "Escape") query ? ask("") : onLeave();
    else return;
    event.preventDefault();
  };

  return (
    <div className="toolbar history-toolbar">
      <IconButton icon="arrowLeft" label={t.leave} onClick={onLeave} />
      <h1>{t.history}</h1>
      <Input
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        autoFocus
        value={query}
        onChange={(event) => ask(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <Menu
        align="end"
        trigger={
          source === "all" ? (
            <IconButton icon="filter" label={t.options} />
          ) : (
            <Button variant="link" icon="filter" title={t.options}>
              {historySourceNames[source]}
            </Button>
          )
        }
      >
        <MenuChoices
          label={t.source}
          value={source}
          choices={[
            { value: "all", label: t.allSources },
            ...reports
              .filter((report) => report.listed > 0 || report.source === source)
              .map((report) => ({ value: report.source, label: historySourceNames[report.source] })),
          ]}
          onChange={setSource}
        />
        <hr />
        <MenuChoices
          label={t.layout}
          value={layout}
          choices={historyLayouts.map((value) => ({ value, label: t.layouts[value] }))}
          onChange={setLayout}
        />
      </Menu>
      <span className="history-toolbar-gap" />
      <HostPicker
        host={host}
        variant="quiet"
        onPick={(next) => {
          setProject(null);
          onHost(next);
        }}
      />
      <IconButton
        icon={faults > 0 ? "warning" : "info"}
        label={faults > 0 ? t.sourcesSkipped(faults) : t.sources}
        onClick={() => setShowingSources(true)}
      />
      {!host.ideView && <NewTerminalButton host={host} cwd={project || undefined} />}
      {showingSources && <SourcesDialog host={host} reports={reports} onClose={() => setShowingSources(false)} />}
    </div>
  );
}
