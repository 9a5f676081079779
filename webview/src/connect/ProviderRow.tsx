import type { Provider } from "@wavedeck/protocol";
import { useSetAtom } from "jotai";
import { type ReactNode, useState } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useMessages } from "./messages.ts";
import { setupAtomOf } from "./setup.ts";

interface ProviderRowProps {
  host: Host;
  provider: Provider;
  isDefault: boolean;
  onEdit(): void;
}

export function ProviderRow({ host, provider, isDefault, onEdit }: ProviderRowProps): ReactNode {
  const t = useMessages();
  const setSetup = useSetAtom(setupAtomOf(host));
  const [confirming, setConfirming] = useState(false);
  const { run, problem } = useActions();
  const { id, name, baseURL, keyVariable, models, saved } = provider;
  const facts = [keyVariable && t.keyFrom(keyVariable), models.length > 0 && t.models(models.length), baseURL];
  const remove = (): void =>
    run("remove", async () => {
      setSetup(await host.request("provider/remove", { id }));
      setConfirming(false);
    });
  return (
    <li className="line">
      <div className="grow">
        <p className="line">
          <span className="truncate">{name}</span>
          {isDefault && <span className="badge">{t.default}</span>}
        </p>
        <p className="muted small truncate">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {saved ? (
        <>
          <IconButton icon="edit" label={t.edit(name)} onClick={onEdit} />
          <IconButton icon="trash" label={t.remove(name)} onClick={() => setConfirming(true)} />
        </>
      ) : (
        <Button onClick={onEdit}>{t.use(name)}</Button>
      )}
      {confirming && (
        <Dialog title={t.remove(name)} onClose={() => setConfirming(false)}>
          <p>{t.confirmRemoval}</p>
          {problem && <ProblemView problem={problem} onConnectScreen />}
          <div className="actions">
            <span className="grow" />
            <Button onClick={() => setConfirming(false)}>{t.cancel}</Button>
            <Button variant="primary" onClick={remove}>
              {t.removeNow}
            </Button>
          </div>
        </Dialog>
      )}
    </li>
  );
}
