import type { PluginNews } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { showSettings } from "../settings/open.ts";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { useMessages } from "./messages.ts";

/** One line, however many changes wait. */
export function NewsLine({ news, onReload }: { news: PluginNews; onReload(): void }): ReactNode {
  const t = useMessages();
  const changed = news.type === "changed";
  return (
    <p className="line muted small" role="status">
      <Icon name={changed ? "info" : "done"} className={changed ? "" : "success"} />
      <span className="grow">{changed ? t.changed : t.reloaded(news.names)}</span>
      {changed && (
        <Button variant="link" onClick={onReload}>
          {t.reload}
        </Button>
      )}
      {!changed && news.problems.length > 0 && (
        <Button variant="link" onClick={() => showSettings("plugins")}>
          {t.troubles(news.problems.length)}
        </Button>
      )}
    </p>
  );
}
