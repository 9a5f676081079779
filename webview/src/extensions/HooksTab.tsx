import type { HookListing } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import type { Host } from "../rpc/host.ts";
import { Form } from "../settings/Form.tsx";
import type { SectionProps } from "../settings/view.ts";
import { Exact } from "../ui/Exact.tsx";
import { Entry, EntryList, type EntryStatus, TabIntro } from "./EntryList.tsx";
import { useHookMessages } from "./hook-messages.ts";
import { useMessages } from "./messages.ts";
import { useListing } from "./useListing.ts";

export function HooksTab({ settings, view }: SectionProps): ReactNode {
  const t = useHookMessages();
  const { host, cwd } = settings;
  const listing = useListing(host, "hook/list", { cwd });
  return (
    <>
      <TabIntro text={t.intro} onRefresh={listing.reload} />
      <EntryList listing={listing} label={t.list} empty={{ title: t.none, hint: t.noneHint }}>
        {(hooks) =>
          [...Map.groupBy(hooks, ({ event }) => event).values()]
            .flat()
            .map((hook, index) => <HookEntry key={index} host={host} hook={hook} />)
        }
      </EntryList>
      {Boolean(listing.value?.length) && (
        <Form
          settings={settings}
          view={view}
          quiet
          fields={[
            {
              name: "disableAllHooks",
              label: t.pause,
              hint: t.pauseHint,
              control: { type: "switch" },
              parse: (text) => ({ disableAllHooks: text === "true" }),
            },
          ]}
        />
      )}
    </>
  );
}

function HookEntry({ host, hook }: { host: Host; hook: HookListing }): ReactNode {
  const t = useHookMessages();
  const shared = useMessages();
  const { event, matcher, condition, type, command, timeout, background, layer, plugin, path, inactive } = hook;
  const status = (): EntryStatus | undefined => {
    if (inactive === "untrusted") return { tone: "waiting", text: shared.waitsForTrust };
    if (inactive === "disabled") return { tone: "off", text: t.paused };
    return inactive && { tone: "bad", text: t.neverRuns };
  };
  const cause = inactive && inactive !== "untrusted" && inactive !== "disabled" && t.causes[inactive](type);
  const facts = [
    t.kinds[type],
    matcher && t.matching(matcher),
    condition && t.onlyIf(condition),
    timeout && t.timeout(timeout),
    background && t.background,
  ].filter(Boolean);
  const inWords = type === "prompt" || type === "agent";
  const sources: Partial<Record<typeof layer, string>> = shared.sources;
  return (
    <Entry
      name={event}
      source={plugin ? shared.plugin(plugin) : sources[layer]}
      description={inWords ? command : undefined}
      status={status()}
      file={path && layer !== "managed" ? { host, path } : undefined}
    >
      {!inWords && (
        <code className="hook-command">
          <Exact text={command} />
        </code>
      )}
      {facts.length > 0 && <p className="muted small">{facts.join(" · ")}</p>}
      {cause && <p className="small">{cause}</p>}
    </Entry>
  );
}
