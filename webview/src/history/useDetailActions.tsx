import {
  type HistoryDetail,
  type HistorySession,
  type Problem,
  ProblemError,
  type Recipient,
} from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { setupAtomOf } from "../connect/setup.ts";
import { openChat } from "../navigation/navigation.ts";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { openTerminal } from "../terminal/tabs.ts";
import { ContinueDialog, SummaryDialog } from "./ConsentDialogs.tsx";

export interface DetailActions {
  /** In the original program, in the terminal at hand. A session of ours simply opens. */
  resume(): void;
  /** In our window, on the original program. Absent unless that is installed as an agent and the folder is there. */
  resumeHere?(): void;
  resumeInSystem(): void;
  openShell(): void;
  continueHere(): void;
  summarize(): void;
  summarizing: boolean;
  problem?: Problem;
  dialog: ReactNode;
}

/** The user is told once who gets summaries, and again if that changes. */
let agreed: string | undefined;

export function useDetailActions(
  host: Host,
  session: HistorySession,
  detail: HistoryDetail | undefined,
  onSummary: () => void,
): DetailActions {
  const ref = { source: session.source, id: session.id };
  const { run, pending, problem } = useActions<"start" | "summarize">();
  const [asking, setAsking] = useState<"continue" | Recipient>();
  const close = (): void => setAsking(undefined);
  const start = (work: () => Promise<void>): void => run("start", work);
  const open = session.source === "wavedeck" && ((): void => openChat({ host, sessionId: session.id }));

  const summarize = (): void =>
    run("summarize", async (signal) => {
      const recipient = (await host.request("history/recipients", {})).summary;
      if (!recipient) throw new ProblemError("noModel", "A summary needs a model.");
      if (agreed !== JSON.stringify(recipient)) return setAsking(recipient);
      await host.request("history/summarize", ref, signal);
      onSummary();
    });
  const agree = (): void => {
    agreed = JSON.stringify(asking);
    summarize();
  };
  const resume = (): Promise<void> =>
    host.ideView
      ? host.request("history/resume", { ...ref, terminal: "ide" })
      : openTerminal(host, session.title, { resume: ref });

  const hostable = useAtomValue(setupAtomOf(host))?.agents.some(({ id }) => id === session.source);
  const resumeHere = (): void =>
    run("start", async (signal) => {
      const { sessionId } = await host.request("history/continue", { ...ref, cwd: session.cwd ?? "", inPlace: true });
      if (!signal.aborted) openChat({ host, sessionId });
    });

  return {
    resumeHere: !open && hostable && session.resume && detail?.folderExists ? resumeHere : undefined,
    resume: open || (() => start(resume)),
    resumeInSystem: () => start(() => host.request("history/resume", { ...ref, terminal: "system" })),
    openShell: () => start(() => openTerminal(host, undefined, { cwd: session.cwd ?? undefined })),
    continueHere: open || (() => setAsking("continue")),
    summarize,
    summarizing: pending === "summarize",
    problem,
    dialog:
      asking === "continue"
        ? detail && <ContinueDialog host={host} session={session} folderExists={detail.folderExists} onClose={close} />
        : asking && <SummaryDialog recipient={asking} onConfirm={agree} onClose={close} />,
  };
}
