import "./help.css";
import type { ReactNode } from "react";
import { type CommandScope, useCommands } from "../composer/useCommands.ts";
import { closeDialog } from "../navigation/dialog.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { useMessages } from "./messages.ts";

const forThisKeyboard = (keys: string): string =>
  /Mac/.test(navigator.userAgent)
    ? keys
        .replace("Ctrl+", "⌘")
        .replace(/Alt\+(?=\w$)/, "⌃⌥")
        .replace("Alt+", "⌥")
    : keys;

export function HelpDialog(scope: CommandScope): ReactNode {
  const t = useMessages();
  const commands = useCommands(scope, true);
  const sections = [
    [t.typing, Object.entries(t.signs)],
    [t.commands, commands.map(({ name, argumentHint = "", description }) => [`${name} ${argumentHint}`, description])],
    [t.keyboard, Object.entries(t.keys).map(([keys, does]) => [forThisKeyboard(keys), does])],
  ] as const;
  return (
    <Dialog title={t.title} onClose={closeDialog}>
      <Scroller label={t.contents} className="help">
        {sections.map(([title, rows]) => (
          <section key={title}>
            <h3 className="muted small">{title}</h3>
            <dl>
              {rows.map(([term, meaning]) => (
                <div key={term}>
                  <dt>
                    <code>{term}</code>
                  </dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </Scroller>
    </Dialog>
  );
}
