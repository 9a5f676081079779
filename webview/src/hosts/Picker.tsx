import type { RemoteHost } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";
import { hostNamed, putRemote, refreshRemotes, remotesAtom } from "../rpc/remotes.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Popup } from "../ui/Popup.tsx";
import { connectHost, disconnectHost } from "./actions.ts";
import { useMessages } from "./messages.ts";
import { useLinkSummary } from "./summary.ts";

const MOST_LISTED = 200;

export interface HostPickerProps {
  host: Host;
  /** The host is connected to, if it was not. */
  onPick(host: Host): void;
  variant?: "plain" | "quiet";
  /** For a caller that opens it from elsewhere. */
  open?: boolean;
  onOpenChange?(open: boolean): void;
}

export function Picker({ host, onPick, variant, ...controlled }: HostPickerProps): ReactNode {
  const t = useMessages();
  const own = useState(false);
  const { open = own[0], onOpenChange = own[1] } = controlled;
  const name = host.name ?? t.thisMachine;
  const pick = (picked: Host): void => {
    if (picked.name) void connectHost(picked.name);
    onOpenChange(false);
    if (picked !== host) onPick(picked);
  };
  return (
    <Popup
      open={open}
      onOpenChange={onOpenChange}
      side="bottom"
      label={t.hosts}
      className="host-popup"
      trigger={
        <Button variant={variant} icon="host" className="host-picker" aria-label={t.host(name)} title={name}>
          <span className="truncate">{name}</span>
          <Icon name="chevronDown" className="small muted" />
        </Button>
      }
    >
      <Choices current={host} onPick={pick} />
    </Popup>
  );
}

function Choices({ current, onPick }: { current: Host; onPick(host: Host): void }): ReactNode {
  const t = useMessages();
  const remotes = useAtomValue(remotesAtom) ?? [];
  // The SSH config may have been edited since.
  useEffect(() => void refreshRemotes(), []);
  const [text, setText] = useState("");
  const { run, problem } = useActions();
  const typed = text.trim();
  const matches = (name: string): boolean => name.toLowerCase().includes(typed.toLowerCase());
  const isTyped = ({ host }: RemoteHost): number => Number(host === typed);
  const listed = remotes.filter(({ host }) => matches(host)).sort((a, b) => isTyped(b) - isTyped(a));
  const add = (): void =>
    run("add", async () => {
      const added = await localHost.request("host/add", { host: typed });
      putRemote(added);
      onPick(hostNamed(added.host));
    });
  const forget = (host: string): void =>
    run("forget", async () => {
      await localHost.request("host/forget", { host });
      if (host === current.name) onPick(localHost);
    });

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: these are shortcuts for the buttons inside it
    <div className="field" onKeyDown={moveAmongChoices}>
      <input
        className="input"
        aria-label={t.filter}
        placeholder={t.filter}
        autoComplete="off"
        spellCheck={false}
        maxLength={255}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <ul className="plain-list options" aria-label={t.hosts}>
        {!typed && <Row label={t.thisMachine} current={current === localHost} onPick={() => onPick(localHost)} />}
        {listed.slice(0, MOST_LISTED).map((remote) => (
          <RemoteRow
            key={remote.host}
            remote={remote}
            current={remote.host === current.name}
            onPick={() => onPick(hostNamed(remote.host))}
            onForget={() => forget(remote.host)}
          />
        ))}
        {typed && !listed.some(isTyped) && <Row label={t.connectTo(typed)} onPick={add} />}
      </ul>
      {problem && <ProblemView problem={problem} />}
      <p className="menu-label">{t.pickerHint}</p>
    </div>
  );
}

function RemoteRow(props: { remote: RemoteHost; current: boolean; onPick(): void; onForget(): void }): ReactNode {
  const t = useMessages();
  const { host, source, status } = props.remote;
  const { text } = useLinkSummary()(status);
  const inUse = status.state !== "off";
  return (
    <Row label={host} hint={inUse ? text : t.sources[source]} current={props.current} onPick={props.onPick}>
      {inUse && <IconButton icon="close" label={t.disconnect(host)} onClick={() => disconnectHost(host)} />}
      {source === "typed" && <IconButton icon="trash" label={t.forget(host)} onClick={props.onForget} />}
    </Row>
  );
}

interface RowProps {
  label: string;
  hint?: string;
  current?: boolean;
  onPick(): void;
  children?: ReactNode;
}

function Row({ label, hint, current, onPick, children }: RowProps): ReactNode {
  return (
    <li className="line">
      <button type="button" className="option grow" aria-current={current} onClick={onPick}>
        <span className="option-mark">{current && <Icon name="check" />}</span>
        <span className="option-label truncate">{label}</span> <span className="muted small truncate">{hint}</span>
      </button>
      {children}
    </li>
  );
}

/** Enter in the field takes the first choice. */
function moveAmongChoices(event: KeyboardEvent<HTMLElement>): void {
  if (event.nativeEvent.isComposing) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .option")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (event.key === "ArrowDown") stops[(at + 1) % stops.length]?.focus();
  else if (event.key === "ArrowUp") stops.at(at - 1)?.focus();
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else return;
  event.preventDefault();
}
