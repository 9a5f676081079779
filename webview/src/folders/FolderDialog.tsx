import "./folders.css";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { HostNotice } from "../hosts/entry.tsx";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions, useQuery } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { type Option, OptionField, OptionList, useOptions } from "../ui/OptionList.tsx";
import { baseName, withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

const MOST_RECENT = 5;
const MOST_LISTED = 300;

interface FolderDialogProps {
  host: Host;
  onPick(path: string): void;
  onOtherHost?(): void;
  onClose(): void;
}

/** Browses the agent's machine, which a browser's own picker cannot. The list follows the path as it is typed. */
export function FolderDialog({ host, onPick, onOtherHost, onClose }: FolderDialogProps): ReactNode {
  const t = useMessages();
  const info = useAtomValue(host.infoAtom);
  const separator = info?.platform === "win32" ? "\\" : "/";
  const start = `~${separator}`;
  const [typed, setTyped] = useState(start);
  const nameStart = Math.max(typed.lastIndexOf("/"), typed.lastIndexOf(separator)) + 1;
  const partialName = typed.slice(nameStart).toLowerCase();

  const recent = useQuery(host, "folder/recent", {}).value ?? [];
  const listing = useQuery(host, "folder/browse", { path: typed.slice(0, nameStart) || undefined });
  const { run, problem } = useActions();
  const choose = (path: string): void => run("pick", async () => onPick(await host.request("folder/pick", { path })));
  const enter = (path: string): void =>
    setTyped(withTilde(info?.home, path.endsWith(separator) ? path : path + separator));

  const { parent, folders = [] } = listing.value ?? {};
  const inside = folders.filter(
    ({ name }) => name.toLowerCase().includes(partialName) && (!name.startsWith(".") || partialName.startsWith(".")),
  );
  const options: Option[] = [
    ...(typed === start ? recent.slice(0, MOST_RECENT) : []).map(
      (path): Option => ({
        key: `recent ${path}`,
        icon: "history",
        label: baseName(path),
        hint: `${t.recent} · ${withTilde(info?.home, path)}`,
        pick: () => choose(path),
      }),
    ),
    ...(parent && !partialName ? [parent] : []).map(
      (path): Option => ({
        key: "..",
        icon: "arrowUp",
        label: "..",
        hint: t.parent,
        pick: () => enter(path),
      }),
    ),
    ...inside.slice(0, MOST_LISTED).map(
      ({ name, path }): Option => ({
        key: path,
        icon: "folder",
        label: name,
        pick: () => enter(path),
      }),
    ),
  ];
  const control = useOptions(options, typed, -1);

  return (
    <Dialog title={host.name ? t.titleOn(host.name) : t.title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          choose(typed.trim());
        }}
      >
        <OptionField
          control={control}
          aria-label={t.path}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <div className="folder-list">
          <OptionList control={control} label={t.folders} />
          {options.length === 0 && !listing.loading && host.connected && (
            <div className="empty-state">
              <p>{listing.problem?.message ?? t.nothingInside}</p>
            </div>
          )}
        </div>
        <HostNotice host={host} />
        {problem && <ProblemView problem={problem} />}
        <div className="actions">
          <span className="grow muted small">{t.hint}</span>
          {onOtherHost && (
            <Button variant="link" onClick={onOtherHost}>
              {t.otherHost}
            </Button>
          )}
          <Button type="submit" variant="primary" disabled={!typed.trim()}>
            {t.open}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
