import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { FolderDialog } from "../folders/FolderDialog.tsx";
import type { Host } from "../rpc/host.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import logo from "../ui/logo.svg";
import { baseName, withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";

interface WelcomeProps {
  host: Host;
  cwd: string | null;
  onPick(cwd: string): void;
}

export function Welcome({ host, cwd, onPick }: WelcomeProps): ReactNode {
  const t = useMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  const [picking, setPicking] = useState(false);
  const pick = (path: string): void => {
    setPicking(false);
    onPick(path);
  };
  return (
    <>
      <div className="empty-state welcome">
        <img src={logo} alt="" width={40} height={40} />
        <h2 className="headline">{t.welcome}</h2>
        <p>{cwd ? t.welcomeAdvice : t.folderAdvice}</p>
        {cwd ? (
          <Button
            icon="folder"
            aria-label={t.changeFolder(baseName(cwd))}
            title={withTilde(home, cwd)}
            onClick={() => setPicking(true)}
          >
            <span className="truncate">{baseName(cwd)}</span>
            <Icon name="chevronDown" className="small muted" />
          </Button>
        ) : (
          <Button variant="primary" icon="folder" autoFocus onClick={() => setPicking(true)}>
            {t.chooseFolder}
          </Button>
        )}
      </div>
      {picking && <FolderDialog host={host} onPick={pick} onClose={() => setPicking(false)} />}
    </>
  );
}
