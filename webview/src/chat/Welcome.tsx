import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { pickFolder } from "../folders/pick.tsx";
import { RecentFolders } from "../folders/RecentFolders.tsx";
import { HostPicker } from "../hosts/entry.tsx";
import type { Host } from "../rpc/host.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import logo from "../ui/logo.svg";
import { baseName, withTilde } from "../ui/paths.ts";
import { PlacementControls } from "../worktree/PlacementControls.tsx";
import { useMessages } from "./messages.ts";
import { switchHost } from "./new-chat.ts";

interface WelcomeProps {
  host: Host;
  cwd: string | null;
  /** The name of the hosted agent, whose asking we cannot promise. */
  agent?: string;
  onPick(cwd: string): void;
}

export function Welcome({ host, cwd, agent, onPick }: WelcomeProps): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  const [pickingHost, setPickingHost] = useState(false);
  const browse = (): void => pickFolder(host, onPick, () => setPickingHost(true));
  return (
    <div className="empty-state welcome">
      <img src={logo} alt="" width={40} height={40} />
      <h2 className="headline">{t.welcome}</h2>
      <p>{!cwd ? t.folderAdvice : agent ? t.welcomeAdviceFor(agent) : t.welcomeAdvice}</p>
      <div className="welcome-place line">
        <HostPicker
          host={host}
          onPick={(next) => switchHost(host, next)}
          open={pickingHost}
          onOpenChange={setPickingHost}
        />
        {cwd ? (
          <Button
            icon="folder"
            aria-label={t.changeFolder(baseName(cwd))}
            title={withTilde(home, cwd)}
            onClick={browse}
          >
            <span className="truncate">{baseName(cwd)}</span>
            <Icon name="chevronDown" className="small muted" />
          </Button>
        ) : (
          <Button variant="primary" icon="folder" autoFocus onClick={browse}>
            {t.chooseFolder}
          </Button>
        )}
      </div>
      {cwd && <PlacementControls key={`${host.id} ${cwd}`} host={host} cwd={cwd} />}
      <RecentFolders host={host} current={cwd} onPick={onPick} />
    </div>
  );
}
