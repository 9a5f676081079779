import "./placement.css";
import { useAtom, useAtomValue } from "jotai";
import { type ReactNode, useEffect, useId, useState } from "react";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { Button } from "../ui/Button.tsx";
import { Choice } from "../ui/Fields.tsx";
import { Icon } from "../ui/Icon.tsx";
import { BranchPicker } from "./BranchPicker.tsx";
import { placementOf } from "./placement.ts";
import { useMessages } from "./placement-messages.ts";

/** A quicker answer shows no loading text at all. */
const PATIENCE_MS = 300;

/** The branch and the Worktree checkbox of a new chat. Give it the folder as its key. */
export function PlacementControls({ host, cwd }: { host: Host; cwd: string }): ReactNode {
  const t = useMessages();
  const noteId = useId();
  const placement = placementOf(host, cwd);
  const found = useAtomValue(placement.foundAtom);
  const creation = useAtomValue(placement.creatingAtom);
  const creating = creation !== null;
  const [choice, setChoice] = useAtom(placement.choiceAtom);
  const [slow, setSlow] = useState(false);

  useEffect(() => {
    const shown = new AbortController();
    const look = (): void => void placement.look(shown.signal);
    const timer = setTimeout(setSlow, PATIENCE_MS, true);
    host.whenConnected(look, shown.signal);
    // The user may have switched branches in another window.
    addEventListener("focus", look, { signal: shown.signal });
    return () => {
      shown.abort();
      clearTimeout(timer);
      store.set(placement.foundAtom, null);
    };
  }, [host, placement]);

  const { branches, problem } = found ?? {};
  const possible = branches?.hasCommits !== false;
  const wanted = choice.wanted && possible;
  const base = choice.base ?? branches?.current ?? "HEAD";
  const note = (): string => {
    if (!branches) return problem ? t.branchesFailed(problem.message) : "";
    if (!possible) return t.noCommits;
    if (!wanted) return t.inPlace;
    return base === "HEAD" ? t.detached : t.isolated;
  };

  return (
    <div className="placement">
      <div className="line">
        {branches?.hasCommits && (
          <BranchPicker
            branches={branches}
            value={base}
            disabled={creating}
            onChange={(picked) => setChoice({ wanted: true, base: picked })}
          />
        )}
        {problem && <Button onClick={() => placement.look()}>{t.tryAgain}</Button>}
        {(branches || problem) && (
          <Choice
            type="checkbox"
            label={t.worktree}
            checked={wanted}
            disabled={creating || !possible}
            aria-describedby={noteId}
            onChange={({ target }) => setChoice({ wanted: target.checked })}
          />
        )}
        {creation && <Button onClick={() => creation.abort()}>{t.cancel}</Button>}
        {!found && slow && <Progress text={t.loadingBranches} />}
      </div>
      <div id={noteId} className="muted small">
        {creating ? <Progress text={t.creating} /> : <p>{note()}</p>}
        {wanted && !creating && branches?.hasSubmodules && <p>{t.submodules}</p>}
      </div>
    </div>
  );
}

function Progress({ text }: { text: string }): ReactNode {
  return (
    <span className="line muted" role="status">
      <Icon name="spinner" />
      {text}
    </span>
  );
}
