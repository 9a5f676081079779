import "./terminal.css";
import { useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useCallback, useState } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useMessages } from "./messages.ts";
import { closeTab, frontTabAtom, openTerminal, showTab, type Tab, tabsAtom } from "./tabs.ts";

/** The shell starts in `cwd`, or else where a new chat would. */
export function NewTerminalButton({ host, cwd }: { host: Host; cwd?: string }): ReactNode {
  const t = useMessages();
  const usual = useAtomValue(host.infoAtom)?.folder ?? undefined;
  const { run, problem } = useActions();
  const open = (): void => run("open", () => openTerminal(host, undefined, { cwd: cwd ?? usual }));
  return (
    <>
      <IconButton icon="terminal" label={t.newTerminal} onClick={open} />
      {problem && (
        <Dialog title={t.newTerminal} onClose={() => run("open", async () => {})}>
          <ProblemView problem={problem} />
        </Dialog>
      )}
    </>
  );
}

/** F6 leads from the program to the tabs. */
function leaveProgram(event: KeyboardEvent): void {
  if (event.key !== "F6") return;
  event.preventDefault();
  event.currentTarget.querySelector<HTMLElement>("[aria-current]")?.focus();
}

export function TerminalPanel({ onEmpty }: { onEmpty(): void }): ReactNode {
  const t = useMessages();
  const tabs = useAtomValue(tabsAtom);
  const front = useAtomValue(frontTabAtom);
  const [maximized, setMaximized] = useState(false);
  if (!front) return null;
  const close = (tab: Tab): void => {
    closeTab(tab);
    if (tabs.length === 1) onEmpty();
  };
  return (
    <section className="terminal-panel" aria-label={t.terminals} data-maximized={maximized} onKeyDown={leaveProgram}>
      <div className="terminal-bar line">
        <ul className="terminal-tabs plain-list grow">
          {tabs.map((tab) => (
            <li key={tab.key}>
              <Button variant="quiet" aria-current={tab === front || undefined} onClick={() => showTab(tab)}>
                <span className="truncate">{tab.title ?? t.shell}</span>
              </Button>
              <IconButton icon="close" label={t.close(tab.title ?? t.shell)} onClick={() => close(tab)} />
            </li>
          ))}
        </ul>
        <IconButton
          icon={maximized ? "chevronDown" : "chevronUp"}
          label={maximized ? t.restore : t.maximize}
          onClick={() => setMaximized(!maximized)}
        />
      </div>
      <Program key={front.key} tab={front} />
    </section>
  );
}

function Program({ tab: { screen } }: { tab: Tab }): ReactNode {
  const t = useMessages();
  const end = useAtomValue(screen.endAtom);
  const attach = useCallback((container: HTMLDivElement) => screen.showIn(container), [screen]);
  return (
    <>
      <div ref={attach} className="terminal-screen" />
      <div role="status">
        {end !== null && <p className="terminal-end muted small">{end === "lost" ? t.lost : t.ended(end)}</p>}
      </div>
    </>
  );
}
