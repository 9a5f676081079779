import { toProblem } from "@wavedeck/protocol";
import { atom, useAtom } from "jotai";
import type { ReactNode } from "react";
import { perHostAndKey } from "../rpc/host.ts";
import { toast } from "../settings/Toasts.tsx";
import type { FolderSettings } from "../settings/view.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

const taskAtomOf = perHostAndKey(() => atom<{ running?: AbortController; failure?: string }>({}));

interface Task {
  busy: boolean;
  /** The work returns what to tell the user. */
  run(work: (signal: AbortSignal) => Promise<string>): void;
  /** That it is under way, or why it failed. */
  progress: ReactNode;
}

/** Work that goes on while the user looks elsewhere, and whose failure is still there when they come back. */
export function useTask({ host, cwd }: FolderSettings, name: string): Task {
  const t = useMessages();
  const [{ running, failure }, setState] = useAtom(taskAtomOf(host, `${cwd} ${name}`));
  const run: Task["run"] = async (work) => {
    if (running) return;
    const started = new AbortController();
    setState({ running: started });
    try {
      toast(await work(started.signal));
      setState({});
    } catch (error) {
      setState(started.signal.aborted ? {} : { failure: toProblem(error).message });
    }
  };
  const progress = running ? (
    <p className="line muted small" role="status">
      <Icon name="spinner" className="small" />
      {t.fetching}
      <Button variant="link" onClick={() => running.abort()}>
        {t.cancel}
      </Button>
    </p>
  ) : (
    failure && (
      <p className="entry-problem plugin-failure small" role="alert" lang="en">
        <Icon name="error" className="small danger" />
        {failure}
      </p>
    )
  );
  return { busy: running !== undefined, run, progress };
}
