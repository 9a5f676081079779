import "./worktree.css";
import { toProblem, type Worktree } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { openDialog } from "../navigation/dialog.ts";
import { store } from "../rpc/store.ts";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { type Finish, FinishDialog } from "./FinishDialog.tsx";
import { useMessages } from "./messages.ts";
import { announce } from "./outcomes.tsx";

export function WorktreeMenu({ session, worktree }: { session: Session; worktree: Worktree }): ReactNode {
  const t = useMessages();
  const { host } = session;
  const { branch, base, path } = worktree;
  const finish = (how: Finish) => (): Promise<void> =>
    openDialog(Promise.resolve(<FinishDialog session={session} worktree={worktree} how={how} />));
  const fail = (error: unknown): void => store.set(session.actionProblemAtom, toProblem(error));
  const open = (): void => void host.request("ide/openProject", { path }).catch(fail);
  const copy = (): void => void navigator.clipboard.writeText(path).then(() => announce(t.pathCopied), fail);
  return (
    <Menu
      align="end"
      trigger={
        <Button
          variant="quiet"
          icon="branch"
          className="worktree-button small"
          aria-label={t.menu(branch)}
          title={path}
        >
          <span className="truncate">{branch.replace(/^worktree-/, "")}</span>
          <Icon name="chevronDown" className="small" />
        </Button>
      }
    >
      <div className="menu-label">{branch}</div>
      <MenuItem icon="commit" label={t.commitItem} onSelect={finish("commit")} />
      {base && <MenuItem icon="merge" label={t.mergeItem(base)} onSelect={finish("merge")} />}
      <MenuItem icon="changes" label={t.applyItem} onSelect={finish("apply")} />
      <hr />
      {host.ideView && <MenuItem icon="openFile" label={t.openInIde} onSelect={open} />}
      <MenuItem icon="copy" label={t.copyPath} onSelect={copy} />
    </Menu>
  );
}
