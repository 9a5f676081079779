import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { Icon, type IconName } from "./Icon.tsx";
import { useMessages } from "./messages.ts";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "plain" | "primary" | "quiet" | "link";
  icon?: IconName;
}

export function Button({ variant = "plain", icon, className = "", children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${variant} ${className}`} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button variant="quiet" className={`square ${className}`} aria-label={label} title={label} {...rest} />;
}

const COPIED_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const t = useMessages();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(setCopied, COPIED_MS, false);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <IconButton
      className="copy"
      icon={copied ? "check" : "copy"}
      label={copied ? t.copied : label}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
    />
  );
}
