import type { LinkStatus, RemoteHost } from "@wavedeck/protocol";
import { atom, useAtomValue } from "jotai";
import { Host, perHost } from "./host.ts";
import { localHost } from "./hosts.ts";
import { relayTransport } from "./relay.ts";
import { store } from "./store.ts";

export const CONNECTING: LinkStatus = { state: "connecting", stage: "connecting" };
const OFF: LinkStatus = { state: "off" };

export const isRetrying = (status: LinkStatus): boolean => status.state === "failed" && status.retryAt !== undefined;

/** The other machines that the local agent knows of; null until it has said. */
export const remotesAtom = atom<RemoteHost[] | null>(null);

/** This machine, then those that the user has connected to, whether or not they answer now. */
export const hostsAtom = atom<readonly Host[]>([localHost]);

/** The state of the local agent's link to a host. This view's own connection follows it. */
export const linkAtomOf = perHost((host) =>
  atom((get): LinkStatus => {
    const remotes = get(remotesAtom);
    return remotes ? (remotes.find((remote) => remote.host === host.name)?.status ?? OFF) : CONNECTING;
  }),
);

/** Another machine that does not answer. All that this view knows of it may be out of date. */
const awayAtomOf = perHost((host) => atom((get) => host !== localHost && get(host.statusAtom) !== "connected"));

export const useAway = (host: Host): boolean => useAtomValue(awayAtomOf(host));

export const awayHostsAtom = atom((get) => get(hostsAtom).filter((host) => get(awayAtomOf(host))));

const byName = new Map<string, Host>();

/** Naming a host starts no link to it. */
export function hostNamed(name: string): Host {
  const known = byName.get(name);
  if (known) return known;
  const linkAtom = atom((get) => get(linkAtomOf(host)));
  const host: Host = new Host(name, relayTransport(name, linkAtom));
  byName.set(name, host);
  void host.stayConnected();
  return host;
}

/** Runs once for each host, now or when the user first connects to it. */
export function forEachHost(start: (host: Host) => void): void {
  const startOnce = perHost(start);
  const startAll = (): void => {
    for (const host of store.get(hostsAtom)) startOnce(host);
  };
  store.sub(hostsAtom, startAll);
  startAll();
}

export function followRemotes(): void {
  localHost.whenConnected(refreshRemotes);
  localHost.on("host/changed", (remote) => putRemote(steadied(remote)));
  localHost.on("host/removed", ({ host }) => publish(listed().filter((remote) => remote.host !== host)));
  // Whoever comes back from mending the network should not sit out the back-off.
  for (const type of ["online", "focus"]) {
    addEventListener(type, () => {
      for (const { host, status } of listed())
        if (isRetrying(status)) localHost.request("host/connect", { host }).catch(() => {});
    });
  }
  // The links went with the local agent's connection.
  store.sub(localHost.statusAtom, () => {
    if (store.get(localHost.statusAtom) === "connected" || !store.get(remotesAtom)) return;
    publish(listed().map((remote) => (remote.status.state === "off" ? remote : { ...remote, status: CONNECTING })));
  });
}

export async function refreshRemotes(): Promise<void> {
  const remotes = await localHost.request("host/list", {}).catch(() => null);
  if (remotes) publish(remotes.map(steadied));
}

export function putRemote(remote: RemoteHost): void {
  const remotes = listed();
  const at = remotes.findIndex(({ host }) => host === remote.host);
  publish(at < 0 ? [...remotes, remote] : remotes.with(at, remote));
}

const listed = (): RemoteHost[] => store.get(remotesAtom) ?? [];

/** A failure stays in view while the agent tries again by itself, or it would blink with every attempt. */
function steadied(remote: RemoteHost): RemoteHost {
  const before = listed().find(({ host }) => host === remote.host);
  const trying = remote.status.state === "connecting" && remote.status.stage === "connecting";
  return trying && before && isRetrying(before.status) ? before : remote;
}

function publish(remotes: RemoteHost[]): void {
  store.set(remotesAtom, remotes);
  const hosts = [
    localHost,
    ...remotes.filter(({ status }) => status.state !== "off").map(({ host }) => hostNamed(host)),
  ];
  const before = store.get(hostsAtom);
  if (hosts.length !== before.length || hosts.some((host, at) => host !== before[at])) store.set(hostsAtom, hosts);
}
