import "./hosts.css";
import { atom, useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { lazyView } from "../navigation/lazy.tsx";
import type { Host } from "../rpc/host.ts";
import { awayHostsAtom, remotesAtom, useAway } from "../rpc/remotes.ts";
import { Icon } from "../ui/Icon.tsx";
import type { HostPickerProps } from "./Picker.tsx";

// This file is all that the first load carries for other machines.
const parts = (): Promise<typeof import("./parts.ts")> => import("./parts.ts");
const Picker = lazyView(async () => (await parts()).Picker);
const Notice = lazyView(async () => (await parts()).Notice);
const AwayList = lazyView(async () => (await parts()).AwayList);

/** Takes the place of what cannot be shown until its host answers. */
export const HostGate = lazyView(async () => (await parts()).Gate, <div className="grow" />);
export const CopyProviders = lazyView(async () => (await parts()).CopyProviders);
export const StaleMark = lazyView(async () => (await parts()).StaleMark);

const hasRemotesAtom = atom((get) => Boolean(get(remotesAtom)?.length));

/** Absent while there is only this machine to choose. */
export function HostPicker(props: HostPickerProps): ReactNode {
  return (useAtomValue(hasRemotesAtom) || props.open || props.host.name) && <Picker {...props} />;
}

/** Stands beside what is still shown of a host that has gone away. */
export function HostNotice({ host }: { host: Host }): ReactNode {
  return useAway(host) && <Notice host={host} />;
}

/** Stands beside a list of all hosts' sessions, which would otherwise pass for complete. */
export function AwayHosts(): ReactNode {
  const hosts = useAtomValue(awayHostsAtom);
  return hosts.length > 0 && <AwayList hosts={hosts} />;
}

export function HostTag({ host: { name } }: { host: Host }): ReactNode {
  if (name === null) return null;
  return (
    <span className="host-tag line muted small" title={name}>
      <Icon name="host" className="small" />
      <span className="truncate">{name}</span>
    </span>
  );
}
