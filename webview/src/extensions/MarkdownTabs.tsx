import type { MarkdownEntry, MarkdownKind } from "@wavedeck/protocol";
import type { ReactNode } from "react";
import type { Query } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { showSettings } from "../settings/open.ts";
import { Group } from "../settings/parts.tsx";
import type { SectionProps } from "../settings/view.ts";
import { Button } from "../ui/Button.tsx";
import { Entry, EntryList, type EntryStatus, TabIntro } from "./EntryList.tsx";
import { useMarkdownMessages } from "./markdown-messages.ts";
import { useMessages } from "./messages.ts";
import { useListing } from "./useListing.ts";

export function SkillsTab({ settings: { host, cwd } }: SectionProps): ReactNode {
  const t = useMarkdownMessages();
  const listing = useListing(host, "markdown/list", { cwd });
  const kinds = listing.value ? (["skill", "command", "rule"] as const) : (["skill"] as const);
  return (
    <>
      <TabIntro text={t.skillsIntro} onRefresh={listing.reload} />
      {kinds.map((kind) => (
        <Group key={kind} title={t.kinds[kind].title}>
          <Entries host={host} cwd={cwd} kind={kind} listing={listing} />
        </Group>
      ))}
    </>
  );
}

export function SubagentsTab({ settings: { host, cwd } }: SectionProps): ReactNode {
  const t = useMarkdownMessages();
  const listing = useListing(host, "markdown/list", { cwd });
  return (
    <>
      <TabIntro text={`${t.agentsIntro} ${t.kinds.agent.hint}`} onRefresh={listing.reload} />
      <Entries host={host} cwd={cwd} kind="agent" listing={listing} />
    </>
  );
}

interface Folder {
  host: Host;
  cwd: string | undefined;
}

interface EntriesProps extends Folder {
  kind: MarkdownKind;
  listing: Query<MarkdownEntry[]>;
}

function Entries({ host, cwd, kind, listing }: EntriesProps): ReactNode {
  const { title, none, hint } = useMarkdownMessages().kinds[kind];
  return (
    <EntryList listing={listing} label={title} empty={{ title: none, hint }}>
      {(entries) =>
        entries
          .filter((entry) => entry.kind === kind)
          .map((entry, index) => <MarkdownRow key={index} host={host} cwd={cwd} entry={entry} />)
      }
    </EntryList>
  );
}

function MarkdownRow({ host, cwd, entry }: Folder & { entry: MarkdownEntry }): ReactNode {
  const shared = useMessages();
  const t = useMarkdownMessages();
  const { kind, name, source, status, path, tools, paths, model, argumentHint, forUser, forModel } = entry;
  const statuses: Record<MarkdownEntry["status"], EntryStatus | undefined> = {
    active: undefined,
    untrusted: { tone: "waiting", text: shared.waitsForTrust },
    overridden: { tone: "off", text: t.overridden },
    malformed: { tone: "bad", text: shared.notLoaded },
  };
  const facts = [
    argumentHint && t.arguments(argumentHint),
    kind === "agent" && status !== "malformed" && t.tools(tools ? tools.join(", ") || t.noTools : t.allTools),
    kind !== "agent" && tools?.length && t.allows(tools.join(", ")),
    paths?.length ? t.appliesTo(paths.join(", ")) : kind === "rule" && paths && t.always,
    model && model !== "inherit" && t.model(model === "fastModel" ? t.fastModel : model),
    forUser === false && t.modelOnly,
    kind === "skill" && forModel === false && t.userOnly,
  ].filter(Boolean);
  return (
    <Entry
      name={forUser ? `/${name}` : name}
      source={source === "plugin" ? shared.plugin(entry.plugin ?? "") : shared.sources[source]}
      description={(source === "builtIn" && t.builtIn[name]) || entry.description}
      status={statuses[status]}
      problem={entry.problem}
      file={path === undefined ? undefined : { host, path, cwd: source === "project" ? cwd : undefined }}
      actions={status === "untrusted" && <Button onClick={() => showSettings("project")}>{t.review}</Button>}
    >
      {facts.length > 0 && <p className="muted small">{facts.join(" · ")}</p>}
    </Entry>
  );
}
