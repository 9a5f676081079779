import "./plugins.css";
import type { FileLayer } from "@wavedeck/protocol";
import { type ReactNode, useState } from "react";
import { EntryList, TabIntro } from "../extensions/EntryList.tsx";
import { useListing } from "../extensions/useListing.ts";
import { useMessages as useSettingsMessages } from "../settings/messages.ts";
import { SettingsProblems } from "../settings/Notices.tsx";
import { Group, Select } from "../settings/parts.tsx";
import type { SectionProps } from "../settings/view.ts";
import { MarketplaceEntry } from "./MarketplaceEntry.tsx";
import { useMessages } from "./messages.ts";
import { PluginEntry } from "./PluginEntry.tsx";
import { SourceForm } from "./SourceForm.tsx";

export function PluginsTab({ settings, view }: SectionProps): ReactNode {
  const t = useMessages();
  const { scope, scopes } = useSettingsMessages();
  const { host, cwd } = settings;
  const listing = useListing(host, "plugin/list", { cwd });
  const [layer, setLayer] = useState<FileLayer>("user");
  const layers = Object.keys(view.files) as FileLayer[];
  const managed = listing.value?.managed;
  const install = async (source: string, signal: AbortSignal): Promise<string> =>
    t.installedNamed((await host.request("plugin/install", { cwd, source, layer }, signal)).id);
  const add = async (source: string, signal: AbortSignal): Promise<string> =>
    t.added((await host.request("marketplace/add", { cwd, source }, signal)).name);
  return (
    <>
      <TabIntro text={t.intro} onRefresh={listing.reload} />
      <SettingsProblems problems={listing.value?.problems ?? []} />
      <Group title={t.installed} hint={managed?.plugins ? t.managedPlugins : undefined}>
        {!managed?.plugins && (
          <SourceForm
            settings={settings}
            label={t.pluginSource}
            example={t.pluginExample}
            action={t.install}
            onSubmit={install}
          >
            {layers.length > 1 && (
              <Select
                label={scope}
                value={layer}
                choices={layers.map((value) => ({ value, ...scopes[value] }))}
                onChange={setLayer}
              />
            )}
          </SourceForm>
        )}
        <EntryList listing={listing} label={t.pluginList} empty={{ title: t.noPlugins, hint: t.noPluginsHint }}>
          {({ plugins, managed }) =>
            plugins.map((plugin) => (
              <PluginEntry key={plugin.id} settings={settings} plugin={plugin} locked={managed.plugins} />
            ))
          }
        </EntryList>
      </Group>
      {listing.value && (
        <Group title={t.marketplaces} hint={managed?.marketplaces ? t.managedMarketplaces : undefined}>
          {!managed?.marketplaces && (
            <SourceForm
              settings={settings}
              label={t.marketplaceSource}
              example={t.marketplaceExample}
              action={t.add}
              onSubmit={add}
            />
          )}
          <EntryList
            listing={listing}
            label={t.marketplaces}
            empty={{ title: t.noMarketplaces, hint: t.noMarketplacesHint }}
          >
            {({ marketplaces, plugins, managed }) =>
              marketplaces.map((marketplace) => (
                <MarketplaceEntry
                  key={marketplace.name}
                  settings={settings}
                  marketplace={marketplace}
                  installed={new Set(plugins.flatMap(({ id, root }) => (root ? id : [])))}
                  onInstall={managed.plugins ? undefined : install}
                />
              ))
            }
          </EntryList>
        </Group>
      )}
    </>
  );
}
