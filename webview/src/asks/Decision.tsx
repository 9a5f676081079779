import type { Answer } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { Button } from "../ui/Button.tsx";
import { useMessages } from "./messages.ts";
import { useReply } from "./useReply.ts";

interface DecisionProps {
  askId: string;
  /** What saying no is called here. */
  refusal: string;
  /** A hosted agent cannot be told why. */
  withoutReason?: boolean;
  onAnswer(answer: Answer): void;
  /** The ways to say yes. */
  children: ReactNode;
}

export function Decision({ askId, refusal, withoutReason, onAnswer, children }: DecisionProps): ReactNode {
  const t = useMessages();
  const [reason, setReason] = useReply(askId, "");
  return (
    <div className="actions">
      {children}
      <form
        className={withoutReason ? undefined : "refusal line"}
        onSubmit={(event) => {
          event.preventDefault();
          onAnswer({ type: "refuse", reason: reason.trim() || undefined });
        }}
      >
        <Button type="submit">{refusal}</Button>
        {!withoutReason && (
          <input
            className="input"
            aria-label={t.reason}
            placeholder={t.reasonPlaceholder}
            autoComplete="off"
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        )}
      </form>
    </div>
  );
}
