import { type FormEvent, type ReactNode, useState } from "react";
import type { FolderSettings } from "../settings/view.ts";
import { Button } from "../ui/Button.tsx";
import { Input } from "../ui/Fields.tsx";
import { useTask } from "./useTask.tsx";

interface SourceFormProps {
  settings: FolderSettings;
  label: string;
  example: string;
  action: string;
  /** Returns what to tell the user. */
  onSubmit(source: string, signal: AbortSignal): Promise<string>;
  children?: ReactNode;
}

export function SourceForm({ settings, label, example, action, onSubmit, children }: SourceFormProps): ReactNode {
  const [text, setText] = useState("");
  const { busy, run, progress } = useTask(settings, label);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    run(async (signal) => {
      const done = await onSubmit(text.trim(), signal);
      setText((now) => (now === text ? "" : now));
      return done;
    });
  };
  return (
    <>
      <form className="value-adder plugin-source" data-wraps={Boolean(children)} onSubmit={submit}>
        <Input
          aria-label={label}
          placeholder={example}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {children}
        <Button type="submit" disabled={busy || !text.trim()}>
          {action}
        </Button>
      </form>
      {progress}
    </>
  );
}
