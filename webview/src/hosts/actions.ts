import { toProblem } from "@wavedeck/protocol";
import { localHost } from "../rpc/hosts.ts";
import { CONNECTING, putRemote, refreshRemotes, remotesAtom } from "../rpc/remotes.ts";
import { store } from "../rpc/store.ts";

/** Never rejects: a failure becomes the host's status. A name that only an address gave is added first. */
export async function connectHost(host: string, installNode?: boolean): Promise<void> {
  const { source = "typed", status } = store.get(remotesAtom)?.find((remote) => remote.host === host) ?? {};
  if (status?.state === "failed") putRemote({ host, source, status: CONNECTING });
  try {
    if (!status) putRemote(await localHost.request("host/add", { host }));
    putRemote(await localHost.request("host/connect", { host, installNode }));
  } catch (error) {
    putRemote({ host, source, status: { state: "failed", problem: toProblem(error) } });
  }
}

export async function disconnectHost(host: string): Promise<void> {
  // Whether or not it worked, the list tells how things stand.
  await localHost.request("host/disconnect", { host }).catch(() => {});
  await refreshRemotes();
}
