import type { FileLayer, PluginInfo, SettingChange } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import { useListing } from "../extensions/useListing.ts";
import { ProblemView } from "../problems/ProblemView.tsx";
import { showSettings } from "../settings/open.ts";
import { Group, Select } from "../settings/parts.tsx";
import { useReport } from "../settings/Toasts.tsx";
import type { SectionProps } from "../settings/view.ts";
import { Button } from "../ui/Button.tsx";
import { useMessages } from "./messages.ts";

const DEFAULT = "default";

export function ProjectPlugins({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const report = useReport();
  const { value: listed, problem, reload } = useListing(settings.host, "plugin/list", { cwd: settings.cwd });
  const choices = Object.entries(t.choices)
    .map(([value, label]) => ({ value, label }))
    .filter(({ value }) => view.files.project || value.startsWith("local"));

  async function choose({ id, switches }: PluginInfo, choice: string): Promise<void> {
    const [layer, value] = choice.split(" ");
    const key = `enabledPlugins.${id}`;
    const save = (file: FileLayer): Promise<void> => {
      const change: SettingChange =
        file === layer ? { key, action: "set", value: value === "true" } : { key, action: "reset" };
      return settings.save(file, [change]);
    };
    // A choice for oneself leaves the team's file alone, and so does taking it back.
    if (view.files.project && (layer === "project" || (layer === DEFAULT && switches.local === undefined)))
      await save("project");
    await save("local");
  }

  return (
    <Group title={t.pluginList} hint={listed?.managed.plugins ? t.managedPlugins : t.projectHint}>
      {problem && <ProblemView problem={problem} onRetry={reload} />}
      {listed?.plugins.length === 0 && <p className="muted">{t.noneForProject}</p>}
      {listed?.plugins.map((plugin, _, all) => {
        const { id, name, status, switches } = plugin;
        const label = all.some((other) => other !== plugin && other.name === name) ? id : name;
        const layer = (["local", "project"] as const).find((each) => switches[each] !== undefined);
        const inherited =
          switches.managed ?? (layer === "local" ? switches.project : undefined) ?? switches.user ?? false;
        return (
          <div key={id} className="setting">
            <span className="setting-label">{label}</span>
            <div className="line">
              <Select
                label={label}
                value={layer ? `${layer} ${switches[layer]}` : DEFAULT}
                choices={[{ value: DEFAULT, label: t.asElsewhere(inherited) }, ...choices]}
                disabled={listed.managed.plugins || status === "barred"}
                onChange={(choice) => void report(choose(plugin, choice))}
              />
            </div>
            {status !== "on" && status !== "off" && <p className="setting-note muted small">{t.statuses[status]}</p>}
          </div>
        );
      })}
      <div className="actions">
        <Button onClick={() => showSettings("plugins")}>{t.manage}</Button>
      </div>
    </Group>
  );
}
