import "./problems.css";
import type { Problem, ProblemCode } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { openModels, showSettings } from "../settings/open.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages, useProblemTexts } from "./messages.ts";

const FIXED_ON_CONNECT_SCREEN: ProblemCode[] = [
  "noModel",
  "badAddress",
  "unreachable",
  "unauthorized",
  "wrongEndpoint",
  "unknownModel",
  "quota",
];

interface ProblemViewProps {
  problem: Problem;
  /** Part of a conversation's history, and so not announced each time that it scrolls into view. */
  past?: boolean;
  /** The user is already where connections are set up. */
  onConnectScreen?: boolean;
  onRetry?: () => void;
  onDismiss?: () => void;
  children?: ReactNode;
}

export function ProblemView({
  problem,
  past,
  onConnectScreen,
  onRetry,
  onDismiss,
  children,
}: ProblemViewProps): ReactNode {
  const t = useMessages();
  const [headline, advice] = useProblemTexts()[problem.code];
  // The turn goes on without the server.
  const mild = problem.code === "mcp";
  return (
    <div className={mild ? "problem problem-mild" : "problem"} role={past ? undefined : "alert"}>
      {mild ? <Icon name="warning" className="warning" /> : <Icon name="error" className="danger" />}
      <div className="grow">
        <strong>{headline}</strong>
        <p>{advice}</p>
        <p className="problem-detail" lang="en">
          {problem.message}
        </p>
        <div className="actions">
          {children}
          {problem.code === "mcp" && <Button onClick={() => showSettings("mcp")}>{t.showServers}</Button>}
          {onRetry && <Button onClick={onRetry}>{t.tryAgain}</Button>}
          {!onConnectScreen && FIXED_ON_CONNECT_SCREEN.includes(problem.code) && (
            <Button onClick={openModels}>{t.checkConnection}</Button>
          )}
        </div>
      </div>
      {onDismiss && <IconButton icon="close" label={t.dismiss} onClick={onDismiss} />}
    </div>
  );
}
