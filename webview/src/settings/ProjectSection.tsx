import type { SettingChange } from "@wavedeck/protocol";
import { type ReactNode, useEffect } from "react";
import { ProjectPlugins } from "../plugins/ProjectPlugins.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { List } from "./List.tsx";
import { useMessages } from "./messages.ts";
import { Grants } from "./Notices.tsx";
import { useNoticeMessages } from "./notice-messages.ts";
import { FileLink, Group } from "./parts.tsx";
import { useReport } from "./Toasts.tsx";
import type { SectionProps } from "./view.ts";

function settingVariable(typed: string): SettingChange {
  const [name = "", ...rest] = typed.split("=");
  return { key: `env.${name.trim()}`, action: "set", value: rest.join("=") };
}

export function ProjectSection({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const notices = useNoticeMessages();
  const report = useReport();
  const { host, cwd } = settings;
  // Nothing watches the files of skills, which may wait for trust too.
  useEffect(() => void settings.load(), [settings]);
  if (cwd === undefined) return <p className="muted">{t.noFolder}</p>;
  const { trusted, waiting, digest } = view.trust;
  return (
    <>
      <Group title={t.trust}>
        <p className="line">
          <Icon name="shield" className={trusted ? "success" : "muted"} />
          {trusted ? t.trusted : t.untrusted}
        </p>
        <p className="muted small">{t.trustHint}</p>
        {waiting.length > 0 && (
          <>
            <p>{notices.leftOut(waiting.length)}</p>
            <Grants waiting={waiting} />
          </>
        )}
        <div className="actions">
          {(!trusted || waiting.length > 0) && (
            <Button
              variant={waiting.length > 0 ? "primary" : "plain"}
              onClick={() => void report(host.request("trust/accept", { cwd, digest }), t.trusted)}
            >
              {trusted ? notices.applyChanges : notices.trustFolder}
            </Button>
          )}
          {trusted && (
            <Button onClick={() => void report(host.request("trust/revoke", { cwd }), t.untrusted)}>{t.revoke}</Button>
          )}
        </div>
      </Group>
      <ProjectPlugins settings={settings} view={view} />
      <List
        settings={settings}
        view={view}
        {...t.lists.env}
        example="NAME=value"
        items={view.variables}
        textOf={({ key, value }) => `${key.slice("env.".length)}=${value}`}
        adding={settingVariable}
        removing={({ key }) => ({ key, action: "reset" })}
      />
      <Group title={t.projectFiles} hint={t.projectFilesHint}>
        <FileLink host={host} label={t.files.project} file={view.files.project} />
        <FileLink host={host} label={t.files.local} file={view.files.local} />
      </Group>
    </>
  );
}
