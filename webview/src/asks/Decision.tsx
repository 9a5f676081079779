import type { Answer } from "@wavedeck/protocol";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { useMessages } from "./messages.ts";

interface DecisionProps {
  /** What saying no is called here. */
  refusal: string;
  onAnswer(answer: Answer): void;
  /** The ways to say yes. */
  children: ReactNode;
}

export function Decision({ refusal, onAnswer, children }: DecisionProps): ReactNode {
  const t = useMessages();
  const [reason, setReason] = useState("");
  return (
    <div className="actions">
      {children}
      <form
        className="refusal line"
        onSubmit={(event) => {
          event.preventDefault();
          onAnswer({ type: "refuse", reason: reason.trim() || undefined });
        }}
      >
        <Button type="submit">{refusal}</Button>
        <input
          className="input"
          aria-label={t.reason}
          placeholder={t.reasonPlaceholder}
          autoComplete="off"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </form>
    </div>
  );
}
