import "./rewind.css";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { formatMoment } from "../i18n/format.ts";
import { languageAtom } from "../i18n/messages.ts";
import { closeDialog } from "../navigation/dialog.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useQuery } from "../rpc/hooks.ts";
import type { Session } from "../session/session.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Loading } from "../ui/Loading.tsx";
import { type Option, OptionField, OptionList, useOptions } from "../ui/OptionList.tsx";
import { useMessages } from "./messages.ts";
import { RewindForm } from "./RewindForm.tsx";
import type { Target } from "./rewind.ts";

export function RewindDialog({ session, initial }: { session: Session | null; initial?: Target }): ReactNode {
  const t = useMessages();
  const [target, setTarget] = useState(initial);
  const body = (): ReactNode => {
    if (!session) return <p className="muted">{t.noPrompts}</p>;
    if (!target) return <PromptPicker session={session} onPick={setTarget} />;
    return <RewindForm session={session} target={target} onBack={initial ? undefined : () => setTarget(undefined)} />;
  };
  return (
    <Dialog title={t.title} className="rewind" onClose={closeDialog}>
      {body()}
    </Dialog>
  );
}

function PromptPicker({ session, onPick }: { session: Session; onPick(target: Target): void }): ReactNode {
  const t = useMessages();
  const language = useAtomValue(languageAtom);
  const prompts = useQuery(session.host, "rewind/prompts", { sessionId: session.id });
  const [query, setQuery] = useState("");
  const options = (prompts.value ?? [])
    .filter(({ text }) => text.toLowerCase().includes(query.trim().toLowerCase()))
    .map(
      (prompt): Option => ({
        key: prompt.id,
        label: prompt.text || t.noText,
        hint: formatMoment(prompt.at, language),
        pick: () => onPick(prompt),
      }),
    );
  const control = useOptions(options, query);
  return (
    <>
      <p className="muted">{t.pick}</p>
      <OptionField
        autoFocus
        control={control}
        aria-label={t.filter}
        placeholder={t.filter}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <OptionList control={control} label={t.prompts} />
      {prompts.loading && <Loading />}
      {prompts.problem && <ProblemView problem={prompts.problem} onRetry={prompts.reload} />}
      {prompts.value && options.length === 0 && <p className="menu-label">{query ? t.noMatch : t.noPrompts}</p>}
    </>
  );
}
