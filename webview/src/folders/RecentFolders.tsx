import "./folders.css";
import { useAtom, useAtomValue } from "jotai";
import { type ReactNode, useEffect } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { baseName, parentOf, withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";
import { recentFoldersAtomOf, refreshRecentFolders } from "./recent.ts";

const MOST_SHOWN = 4;

interface RecentFoldersProps {
  host: Host;
  current: string | null;
  onPick(path: string): void;
}

/** The other folders that a new chat could start in, one click away. */
export function RecentFolders({ host, current, onPick }: RecentFoldersProps): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  const [recent, setRecent] = useAtom(recentFoldersAtomOf(host));
  // Another window may have picked one since.
  useEffect(() => {
    const shown = new AbortController();
    host.whenConnected(() => void refreshRecentFolders(host), shown.signal);
    return () => shown.abort();
  }, [host]);
  const { run, problem } = useActions();
  const pick = (path: string): void => run("pick", async () => onPick(await host.request("folder/pick", { path })));
  const forget = (path: string): void =>
    run("forget", async () => setRecent(await host.request("folder/forget", { path })));

  const others = (recent ?? []).filter((path) => path !== current).slice(0, MOST_SHOWN);
  if (others.length === 0) return null;
  return (
    <div className="recent-folders">
      <ul className="plain-list" aria-label={t.recentFolders}>
        {others.map((path) => (
          <li key={path} className="line">
            <button type="button" className="line grow" title={path} onClick={() => pick(path)}>
              <Icon name="history" className="muted" />
              <span className="option-label truncate">{baseName(path)}</span>{" "}
              <span className="muted small truncate">{withTilde(home, parentOf(path))}</span>
            </button>
            <IconButton icon="close" label={t.forget(baseName(path))} onClick={() => forget(path)} />
          </li>
        ))}
      </ul>
      {problem && <ProblemView problem={problem} />}
    </div>
  );
}
