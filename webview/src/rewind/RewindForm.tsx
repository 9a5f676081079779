import type { FileChange } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, type SyntheticEvent, useEffect, useId, useRef, useState } from "react";
import { closeDialog } from "../navigation/dialog.ts";
import { openChat } from "../navigation/navigation.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions, useQuery } from "../rpc/hooks.ts";
import type { Session } from "../session/session.ts";
import { Button } from "../ui/Button.tsx";
import { Choice } from "../ui/Fields.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loading } from "../ui/Loading.tsx";
import { useMessages } from "./messages.ts";
import { isTicked, RewindFiles } from "./RewindFiles.tsx";
import { rewindOf, type Target } from "./rewind.ts";

const SCOPES = ["both", "conversation", "files"] as const;
type Scope = (typeof SCOPES)[number];

export function RewindForm(props: { session: Session; target: Target; onBack?: () => void }): ReactNode {
  const { session, target, onBack } = props;
  const { host, id: sessionId } = session;
  const t = useMessages();
  const name = useId();
  const state = useAtomValue(session.stateAtom);
  const preview = useQuery(host, "rewind/preview", { sessionId, promptId: target.id }, state?.changeCount);
  const [chosenScope, setScope] = useState<Scope>("both");
  const [ticked, setTicked] = useState<FileChange[]>([]);
  const { run, pending, problem } = useActions();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (!preview.loading) form.current?.querySelector<HTMLElement>("input:checked")?.focus();
  }, [preview.loading]);

  if (preview.problem) return <ProblemView problem={preview.problem} onRetry={preview.reload} />;
  if (!preview.value || !state) return <Loading />;
  const { messages, files } = preview.value;
  const scope = files.length > 0 ? chosenScope : "conversation";
  const idle = state.activity === "idle";

  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (pending) return;
    const despiteDoubt = files.filter(isTicked(ticked)).map(({ path, version }) => ({ path, version }));
    const choice = { conversation: scope !== "files", files: scope !== "conversation", despiteDoubt };
    run("rewind", async (signal) => {
      await rewindOf(host, sessionId).apply({ promptId: target.id, ...choice });
      if (signal.aborted) return;
      closeDialog();
      // The message that had the focus may be gone; this puts the caret in the composer.
      openChat({ host, sessionId });
    });
  };
  return (
    <form ref={form} className="stack" onSubmit={submit}>
      <blockquote>
        <p>{target.text.slice(0, 400) || t.noText}</p>
      </blockquote>
      <fieldset>
        <legend className="muted">{t.scope}</legend>
        {SCOPES.map((each) => (
          <Choice
            key={each}
            type="radio"
            name={name}
            label={t.scopes[each]}
            checked={each === scope}
            disabled={files.length === 0 && each !== "conversation"}
            onChange={() => setScope(each)}
          />
        ))}
      </fieldset>
      <p>
        {scope === "files" ? t.conversationStays : t.messagesLeave(messages)}{" "}
        {scope === "conversation" ? (files.length > 0 ? t.filesStay : t.noFiles) : t.filesGoBack}
      </p>
      {scope !== "conversation" && <RewindFiles files={files} cwd={state.cwd} ticked={ticked} onTick={setTicked} />}
      {problem && <ProblemView problem={problem} />}
      <p className="line muted small">
        <Icon name="info" />
        {idle ? t.redoable : t.locked}
      </p>
      <div className="actions trailing">
        <Button onClick={onBack ?? closeDialog}>{onBack ? t.back : t.cancel}</Button>
        <Button type="submit" variant="primary" icon={pending ? "spinner" : undefined} disabled={!idle}>
          {t.title}
        </Button>
      </div>
    </form>
  );
}
