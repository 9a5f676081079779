import type { ItemOf } from "@wavedeck/protocol";
import { type PrimitiveAtom, useAtom } from "jotai";
import type { ReactNode } from "react";
import type { Fold } from "../session/rows.ts";
import { showSettings } from "../settings/open.ts";
import { Output } from "../tools/Output.tsx";
import { Button } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Icon, type IconName } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

interface RowProps<Type extends "hook" | "memory"> {
  item: ItemOf<Type>;
  foldAtom: PrimitiveAtom<Fold>;
}

const LOOKS = {
  running: ["spinner", "running"],
  failed: ["warning", "failed"],
  timedOut: ["warning", "failed"],
  skipped: ["warning", "waiting"],
  blocked: ["shield", "waiting"],
  said: ["info", "done"],
} satisfies Record<ItemOf<"hook">["outcome"], [IconName, string]>;

export function HookRow({ item, foldAtom }: RowProps<"hook">): ReactNode {
  const t = useMessages();
  const [fold, setFold] = useAtom(foldAtom);
  const { event, command, outcome, text } = item;
  const [icon, status] = LOOKS[outcome];
  const running = outcome === "running";
  return (
    <div className="call">
      <Disclosure
        // A message is meant to be read.
        open={fold ? fold !== "closed" : outcome === "said"}
        onToggle={(opened) => setFold(opened ? "open" : "closed")}
        summary={
          <>
            <Icon name={icon} />
            <span className="call-verb truncate">{t.hook(event)}</span>{" "}
            {running && text ? <span className="truncate">{text}</span> : <code className="truncate">{command}</code>}{" "}
            <span className="call-outcome small" data-status={status}>
              {t.hookOutcomes[outcome]}
            </span>
          </>
        }
      >
        <div className="unfolded">
          {outcome === "said" ? <p className="hook-message">{text}</p> : <Output command={command} text={text} />}
        </div>
      </Disclosure>
    </div>
  );
}

export function MemoryRow({ item: { saved, failure }, foldAtom }: RowProps<"memory">): ReactNode {
  const t = useMessages();
  const [fold, setFold] = useAtom(foldAtom);
  return (
    <>
      {saved.map(({ file, title, created }) => (
        <div key={file} className="disclosure memory-row">
          <Icon name="idea" />
          <span className="truncate">{created ? t.remembered(title) : t.memoryUpdated(title)}</span>
          <Button variant="link" aria-label={t.viewMemory(title)} onClick={() => showSettings("memory")}>
            {t.view}
          </Button>
        </div>
      ))}
      {failure && (
        <Disclosure
          open={fold !== undefined && fold !== "closed"}
          onToggle={(opened) => setFold(opened ? "open" : "closed")}
          summary={
            <>
              <Icon name="warning" />
              {t.memoryFailed}
            </>
          }
        >
          <div className="unfolded">
            <Output text={failure} />
          </div>
        </Disclosure>
      )}
    </>
  );
}
