import { memo, type ReactNode } from "react";
import { Colored } from "../highlight/Colored.tsx";
import { grammarNamed } from "../highlight/languages.ts";
import { useHighlight } from "../highlight/useHighlight.ts";
import { RunInTerminal } from "../ide/slots.tsx";
import { CopyButton } from "../ui/Button.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";

interface CodeBlockProps {
  code: string;
  language?: string;
  growing?: boolean;
}

export const CodeBlock = memo(function CodeBlock({ code, language = "", growing }: CodeBlockProps): ReactNode {
  const t = useMessages();
  const grammar = grammarNamed(language);
  const lines = useHighlight(code, grammar, growing);
  // A block with prompts in it is the record of a session, output included.
  const runnable = grammar === "shellscript" && !growing && !/^\$ /m.test(code);
  return (
    <div className="code-block">
      <div className="code-block-header line muted small">
        <span className="grow truncate">{language}</span>
        {runnable && <RunInTerminal command={code} />}
        <CopyButton text={code} label={t.copyCode} />
      </div>
      <Scroller label={t.code}>
        <pre>
          {grammar
            ? lines.map((line, index) => <div key={index}>{line.text ? <Colored {...line} /> : "\n"}</div>)
            : code}
        </pre>
      </Scroller>
    </div>
  );
});
