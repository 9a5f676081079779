import "./app.css";
import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { HistoryPage } from "../history/entry.tsx";
import { ide } from "../ide/ide.ts";
import { dialogAtom } from "../navigation/dialog.ts";
import { lazyView } from "../navigation/lazy.tsx";
import { screenAtom } from "../navigation/navigation.ts";
import { Panes } from "../panes/Panes.tsx";
import { localHost } from "../rpc/hosts.ts";
import { SessionList } from "../session-list/SessionList.tsx";
import { isSettingsTab } from "../settings/open.ts";
import { SettingsScreen } from "../settings/SettingsScreen.tsx";
import { ToastStack } from "../toasts/ToastStack.tsx";
import { Boundary } from "../ui/Boundary.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { useMessages } from "./messages.ts";

const Board = lazyView(async () => (await import("../board/Board.tsx")).Board, <Loading />);

export function App(): ReactNode {
  const t = useMessages();
  const status = useAtomValue(localHost.statusAtom);
  const reload = (
    <Button variant="primary" onClick={() => (ide ?? location).reload()}>
      {t.reload}
    </Button>
  );
  if (status === "unverified") {
    return (
      <DeadEnd icon="lock" title={t.unverified} advice={t.unverifiedAdvice}>
        <code>wavedeck serve</code>
      </DeadEnd>
    );
  }
  if (status === "outdated") {
    return (
      <DeadEnd icon="info" title={t.outdated} advice={t.outdatedAdvice}>
        {reload}
      </DeadEnd>
    );
  }
  return (
    <Boundary
      fallback={(error) => (
        <DeadEnd icon="error" title={t.crashed} advice={error.message}>
          {reload}
        </DeadEnd>
      )}
    >
      <div className="app">
        <div role="status">
          {status === "reconnecting" && (
            <p className="reconnecting line muted small">
              <Icon name="spinner" className="small" />
              {t.reconnecting}
            </p>
          )}
        </div>
        <SettingsScreen>
          <Workbench />
        </SettingsScreen>
        {!isSettingsTab && <ToastStack />}
      </div>
    </Boundary>
  );
}

function Workbench(): ReactNode {
  const screen = useAtomValue(screenAtom);
  const dialog = useAtomValue(dialogAtom);
  return (
    <main className="workbench" data-screen={screen}>
      <SessionList />
      <div className="page">
        <Page />
      </div>
      {dialog}
    </main>
  );
}

/** What stands beside the list. Any other page takes the place of the panes, which come back as they were. */
function Page(): ReactNode {
  const screen = useAtomValue(screenAtom);
  if (screen === "board") return <Board />;
  if (screen === "history") return <HistoryPage />;
  return <Panes />;
}

function DeadEnd(props: { icon: IconName; title: string; advice: string; children: ReactNode }): ReactNode {
  return (
    <main className="empty-state dead-end">
      <Icon name={props.icon} className="muted" />
      <h1 className="headline">{props.title}</h1>
      <p>{props.advice}</p>
      {props.children}
    </main>
  );
}
