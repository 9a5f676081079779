import { type ReactNode, useLayoutEffect, useRef } from "react";
import { CopyButton } from "../ui/Button.tsx";
import { Exact } from "../ui/Exact.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";
import { terminalText } from "./terminal-text.ts";

interface OutputProps {
  text: string;
  /** The output of a command is read from its end, and follows it until the user scrolls away. */
  command?: string;
}

export function Output({ text, command }: OutputProps): ReactNode {
  const t = useMessages();
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(command !== undefined);
  const shown = terminalText(text);
  useLayoutEffect(() => {
    if (shown && following.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [shown]);
  return (
    <div className="output">
      {command && (
        <pre className="output-command">
          <Exact text={command} />
        </pre>
      )}
      {shown && (
        <>
          <Scroller
            ref={scroller}
            label={t.output}
            onScroll={({ currentTarget: box }) => {
              following.current = box.scrollHeight - box.scrollTop - box.clientHeight < 4;
            }}
          >
            <pre>{shown}</pre>
          </Scroller>
          <CopyButton text={shown} label={t.copyOutput} />
        </>
      )}
    </div>
  );
}
