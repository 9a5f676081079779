import { useAtom } from "jotai";
import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { LoginDialog } from "./LoginDialog.tsx";
import { useMessages } from "./messages.ts";
import { loggingInAtom } from "./open.ts";
import { Group } from "./parts.tsx";
import { useReport } from "./Toasts.tsx";
import type { SectionProps } from "./view.ts";

export function Organisation({ settings: { host }, view: { organisation } }: SectionProps): ReactNode {
  const t = useMessages();
  const report = useReport();
  const [loggingIn, setLoggingIn] = useAtom(loggingInAtom);
  const close = (): void => setLoggingIn(false);
  if (!organisation) {
    return (
      loggingIn && (
        <Dialog title={t.logIn} onClose={close}>
          <p>{t.serverFirst}</p>
        </Dialog>
      )
    );
  }
  const { account } = organisation;
  return (
    <Group title={t.organisation} hint={t.organisationHint}>
      <div className="setting">
        <span className="setting-label">{t.account}</span>
        <div className="actions">
          <span className={account === null ? "muted" : ""}>
            {account === null ? t.loggedOut : account || t.loggedIn}
          </span>
          {account === null ? (
            <Button onClick={() => setLoggingIn(true)}>{t.logIn}</Button>
          ) : (
            <Button onClick={() => void report(host.request("login/logout", {}), t.loggedOutNow)}>{t.logOut}</Button>
          )}
        </div>
      </div>
      {loggingIn && (
        <LoginDialog
          title={t.logIn}
          advice={t.loginAdvice}
          codeLabel={t.code}
          start={() => host.request("login/start", {})}
          wait={(left) => host.request("login/wait", {}, left)}
          submit={(code) => host.request("login/code", { code })}
          onClose={close}
        />
      )}
    </Group>
  );
}
