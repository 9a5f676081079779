import { type Problem, ProblemError, toProblem } from "@wavedeck/protocol";
import { type FormEvent, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { ide } from "../ide/ide.ts";
import { safeAddress } from "../markdown/links.ts";
import { useActions } from "../rpc/hooks.ts";
import { localHost } from "../rpc/hosts.ts";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { TextField } from "../ui/Fields.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";
import { toast } from "./Toasts.tsx";

interface LoginDialogProps {
  title: string;
  advice: string;
  /** What the user can paste. */
  codeLabel: string;
  start(): Promise<{ url: string }>;
  wait(left: AbortSignal): Promise<void>;
  submit(code: string): Promise<void>;
  onClose(): void;
}

/** A login in the browser, which ends when that comes back to the agent or the user pastes its answer. */
export function LoginDialog({ title, advice, codeLabel, start, wait, submit, onClose }: LoginDialogProps): ReactNode {
  const t = useMessages();
  const [url, setUrl] = useState<string>();
  const [failure, setFailure] = useState<Problem>();
  const [code, setCode] = useState("");
  const { run, pending, problem = failure } = useActions();

  const attempt = useEffectEvent(async (left: AbortSignal): Promise<void> => {
    setUrl(undefined);
    // The address may come from another machine, which must not open a file or a program on this one.
    const address = safeAddress((await start()).url);
    if (!address) throw new ProblemError("invalid", "The login page has no web address, so it is not opened.");
    setUrl(address);
    await wait(left);
    toast(t.loggedIn);
    onClose();
  });
  useEffect(() => {
    if (failure) return;
    const left = new AbortController();
    attempt(left.signal).catch((error: unknown) => left.signal.aborted || setFailure(toProblem(error)));
    return () => left.abort();
  }, [failure]);

  const openPage = (address: string): void =>
    void (ide
      ? localHost.request("ide/openLink", { url: address }).catch(() => {})
      : open(address, "_blank", "noopener"));
  const paste = (event: FormEvent): void => {
    event.preventDefault();
    run("code", () => submit(code));
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{advice}</p>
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
      <form className="login-code line" onSubmit={paste}>
        <TextField label={codeLabel} value={code} onChange={(event) => setCode(event.target.value)} />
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
