import type { Provider } from "@wavedeck/protocol";
import { useAtomValue, useSetAtom } from "jotai";
import { type ReactNode, useState } from "react";
import { setupAtomOf } from "../connect/setup.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useMessages } from "./messages.ts";

const LOOPBACK = /^https?:\/\/(localhost|127\.|\[::1\])/i;

/** Says whose providers a connect screen shows, and offers those of this machine that the host lacks. */
export function CopyProviders({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const here = useAtomValue(setupAtomOf(localHost))?.providers ?? [];
  const there = useAtomValue(setupAtomOf(host))?.providers ?? [];
  const [chosen, setChosen] = useState<Provider>();
  const name = host.name ?? "";
  const offered = here.filter(({ id }) => !there.some((provider) => provider.id === id));
  return (
    <>
      <p>{t.ownProviders(name)}</p>
      {offered.length > 0 && (
        <div className="stack">
          <h3 className="group-title">{t.fromThisMachine}</h3>
          <ul className="plain-list providers">
            {offered.map((provider) => (
              <li key={provider.id} className="line">
                <div className="grow">
                  <p className="truncate">{provider.name}</p>
                  <p className="muted small truncate">{provider.baseURL}</p>
                </div>
                <Button aria-label={t.copyTitle(provider.name, name)} onClick={() => setChosen(provider)}>
                  {t.copyStart}
                </Button>
              </li>
            ))}
          </ul>
        </div>
      )}
      {chosen && <CopyDialog host={host} provider={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

function CopyDialog({ host, provider, onClose }: { host: Host; provider: Provider; onClose(): void }): ReactNode {
  const t = useMessages();
  const setSetup = useSetAtom(setupAtomOf(host));
  const { run, pending, problem } = useActions();
  const name = host.name ?? "";
  const copy = (): void =>
    run("copy", async () => {
      setSetup(await localHost.request("host/copyProvider", { host: name, provider: provider.id }));
      onClose();
    });
  return (
    <Dialog title={t.copyTitle(provider.name, name)} className="compact" onClose={onClose}>
      <p>{provider.hasKey ? t.copyKey(name) : t.copyNoKey(name)}</p>
      {LOOPBACK.test(provider.baseURL) && <p className="muted">{t.loopback(provider.baseURL, name)}</p>}
      {problem && <ProblemView problem={problem} onConnectScreen />}
      <div className="actions trailing">
        <Button onClick={onClose}>{t.cancel}</Button>
        <Button variant="primary" icon={pending ? "spinner" : undefined} onClick={() => pending || copy()}>
          {t.copy}
        </Button>
      </div>
    </Dialog>
  );
}
