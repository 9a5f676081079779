import type { SessionState } from "@wavedeck/protocol";
import type { CSSProperties, ReactNode } from "react";
import { formatTokens } from "../i18n/format.ts";
import { Button } from "../ui/Button.tsx";
import { Popup } from "../ui/Popup.tsx";
import { useMessages } from "./messages.ts";

const NEARLY_FULL = 0.8;

export function ContextMeter({ context, usage }: Pick<SessionState, "context" | "usage">): ReactNode {
  const t = useMessages();
  const share = Math.min(1, context.tokens / Math.max(context.limit, 1));
  const about = (estimated: boolean): string => (estimated ? "≈" : "");
  const percent = `${about(context.estimated)}${Math.ceil(share * 100)}%`;
  const counts = (["input", "cacheRead", "cacheWrite", "output"] as const).filter((kind) => usage[kind] > 0);
  return (
    <Popup
      label={t.usage}
      className="usage-popup"
      trigger={
        <Button variant="quiet" className="meter small" aria-label={t.contextUsed(percent)} title={t.usage}>
          <span className="meter-ring" data-full={share >= NEARLY_FULL} style={{ "--share": share } as CSSProperties} />
          {percent}
        </Button>
      }
    >
      <dl>
        <div>
          <dt>{t.context}</dt>
          <dd>{`${about(context.estimated)}${formatTokens(context.tokens)} / ${formatTokens(context.limit)}`}</dd>
        </div>
        {counts.map((kind) => (
          <div key={kind}>
            <dt>{t[kind]}</dt>
            <dd>{about(usage.estimated) + formatTokens(usage[kind])}</dd>
          </div>
        ))}
      </dl>
      {(context.estimated || usage.estimated) && <p className="muted small">{t.estimated}</p>}
    </Popup>
  );
}
