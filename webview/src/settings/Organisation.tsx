import { type Problem, toProblem } from "@wavedeck/protocol";
import { useAtom } from "jotai";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { ide } from "../ide/ide.ts";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { localHost } from "../rpc/hosts.ts";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { TextField } from "../ui/Fields.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";
import { loggingInAtom } from "./open.ts";
import { Group } from "./parts.tsx";
import { toast, useReport } from "./Toasts.tsx";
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
      {loggingIn && <LoginDialog host={host} />}
    </Group>
  );
}

function LoginDialog({ host }: { host: Host }): ReactNode {
  const t = useMessages();
  const [, setLoggingIn] = useAtom(loggingInAtom);
  const [url, setUrl] = useState<string>();
  const [failure, setFailure] = useState<Problem>();
  const [code, setCode] = useState("");
  const { run, pending, problem = failure } = useActions();

  useEffect(() => {
    if (failure) return;
    const left = new AbortController();
    const attempt = async (): Promise<void> => {
      setUrl((await host.request("login/start", {})).url);
      await host.request("login/wait", {}, left.signal);
      toast(t.loggedIn);
      setLoggingIn(false);
    };
    attempt().catch((error: unknown) => left.signal.aborted || setFailure(toProblem(error)));
    return () => left.abort();
  }, [host, failure, setLoggingIn, t]);

  const openPage = (address: string): void =>
    void (ide
      ? localHost.request("ide/openLink", { url: address }).catch(() => {})
      : open(address, "_blank", "noopener"));
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    run("code", () => host.request("login/code", { code }));
  };
  return (
    <Dialog title={t.logIn} onClose={() => setLoggingIn(false)}>
      <p>{t.loginAdvice}</p>
      <div className="actions">
        {failure ? (
          <Button variant="primary" onClick={() => setFailure(undefined)}>
            {t.startAgain}
          </Button>
        ) : (
          <Button variant="primary" disabled={!url} onClick={() => url && openPage(url)}>
            {t.openLoginPage}
          </Button>
        )}
        {url && !failure && <CopyButton text={url} label={t.copyLoginAddress} />}
      </div>
      <form className="login-code line" onSubmit={submit}>
        <TextField label={t.code} value={code} onChange={(event) => setCode(event.target.value)} />
        <Button type="submit" disabled={!code.trim() || pending !== undefined || failure !== undefined}>
          {t.useCode}
        </Button>
      </form>
      {problem && (
        <p className="line setting-error" role="alert" lang="en">
          <Icon name="error" />
          {problem.message}
        </p>
      )}
    </Dialog>
  );
}
