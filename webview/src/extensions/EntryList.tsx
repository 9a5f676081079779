import "./extensions.css";
import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { ide } from "../ide/ide.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import type { Query } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button, CopyButton, IconButton } from "../ui/Button.tsx";
import { Exact } from "../ui/Exact.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { relativeTo, withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

interface EntryListProps<Value> {
  listing: Query<Value>;
  label: string;
  /** What to say while there are no entries, and how to get one. */
  empty: { title: string; hint: ReactNode };
  /** One `Entry` for each. */
  children(value: Value): ReactNode[];
}

/** The list of an extension tab, with its loading, error and empty states. */
export function EntryList<Value>({ listing, label, empty, children }: EntryListProps<Value>): ReactNode {
  if (listing.problem) return <ProblemView problem={listing.problem} onRetry={listing.reload} />;
  if (listing.value === undefined) return <Loading />;
  const entries = children(listing.value);
  if (entries.length > 0)
    return (
      <ul className="plain-list entries" aria-label={label}>
        {entries}
      </ul>
    );
  return (
    <div className="entries entries-empty">
      <strong>{empty.title}</strong>
      <p className="muted">{empty.hint}</p>
    </div>
  );
}

const TONES = {
  good: ["done", "success"],
  busy: ["spinner", "muted"],
  off: ["pending", "muted"],
  waiting: ["warning", "warning"],
  bad: ["error", "danger"],
} satisfies Record<string, [IconName, string]>;

export interface EntryStatus {
  tone: keyof typeof TONES;
  text: string;
}

interface EntryProps {
  name: string;
  /** Where it comes from: a layer's or a plugin's name. */
  source?: string;
  description?: string;
  status?: EntryStatus;
  /** The cause, in the agent's words. */
  problem?: string;
  /** The file that declares it, shown relative to `cwd` if it is in there. */
  file?: { host: Host; path: string; cwd?: string };
  actions?: ReactNode;
  /** Further details, under the description. */
  children?: ReactNode;
}

export function Entry({ name, source, description, status, problem, file, actions, children }: EntryProps): ReactNode {
  return (
    <li className="entry">
      <div className="entry-head">
        <strong className="entry-name">
          <Exact text={name} />
        </strong>
        {source && <span className="layer">{source}</span>}
        {status && (
          <span className="line muted small">
            <Icon name={TONES[status.tone][0]} className={`small ${TONES[status.tone][1]}`} />
            {status.text}
          </span>
        )}
        {actions && <span className="entry-actions">{actions}</span>}
      </div>
      {description && (
        <p className="entry-description" title={description}>
          {description}
        </p>
      )}
      {children}
      {problem && (
        <p className="entry-problem small" lang="en">
          <Icon name="error" className="small danger" />
          {problem}
        </p>
      )}
      {file && <EntryFile {...file} />}
    </li>
  );
}

function EntryFile({ host, path, cwd }: NonNullable<EntryProps["file"]>): ReactNode {
  const t = useMessages();
  const shown = withTilde(useAtomValue(host.infoAtom)?.home, cwd ? relativeTo(cwd, path) : path);
  return (
    <div className="entry-file line muted small">
      <code>{shown}</code>
      {ide && host.ideView ? (
        <IconButton
          icon="openFile"
          label={t.openFile(shown)}
          onClick={() => void host.request("ide/openFile", { path }).catch(() => {})}
        />
      ) : (
        <CopyButton text={path} label={t.copyPath(shown)} />
      )}
    </div>
  );
}

/** What a tab is for, with its own buttons and one that reads the list again. */
export function TabIntro({ text, onRefresh, children }: TabIntroProps): ReactNode {
  const t = useMessages();
  return (
    <div className="tab-intro">
      <p className="grow muted">{text}</p>
      {children}
      <Button onClick={onRefresh}>{t.refresh}</Button>
    </div>
  );
}

interface TabIntroProps {
  text: ReactNode;
  onRefresh(): void;
  children?: ReactNode;
}
