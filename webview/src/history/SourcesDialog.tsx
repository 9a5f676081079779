import { historySourceNames, type SourceReport } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import type { Host } from "../rpc/host.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

export function SourcesDialog(props: { host: Host; reports: SourceReport[]; onClose(): void }): ReactNode {
  const t = useMessages();
  return (
    <Dialog title={t.sources} className="history-sources" onClose={props.onClose}>
      <ul className="plain-list">
        {props.reports.map((report) => (
          <Report key={report.source} host={props.host} report={report} />
        ))}
      </ul>
      <p className="muted small">{t.hiddenNote}</p>
    </Dialog>
  );
}

function Report({ host, report }: { host: Host; report: SourceReport }): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  const { source, roots, listed, partial, hidden, skipped, examples } = report;
  const [open, setOpen] = useState(examples.some(({ reason }) => reason !== "empty"));
  const counts = [
    listed && t.listed(listed),
    partial && t.partly(partial),
    hidden && t.hidden(hidden),
    skipped && t.skipped(skipped),
  ];
  const lines = [
    ...roots.map((path) => ({ path, label: t.lookedIn })),
    ...examples.map(({ path, reason }) => ({ path, label: t.reasons[reason] })),
  ];
  return (
    <li>
      <Disclosure
        open={open}
        onToggle={setOpen}
        summary={
          <>
            <strong>{historySourceNames[source]}</strong>{" "}
            <span className="grow truncate small">{counts.filter(Boolean).join(" · ") || t.nothingFound}</span>
          </>
        }
      >
        <dl className="small">
          {lines.map(({ path, label }) => (
            <div key={label + path}>
              <dt className="muted">{label}</dt>
              <dd>{withTilde(home, path)}</dd>
            </div>
          ))}
        </dl>
      </Disclosure>
    </li>
  );
}
