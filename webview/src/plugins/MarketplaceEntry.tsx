import type { MarketplaceInfo } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { Entry } from "../extensions/EntryList.tsx";
import { useMessages as useSettingsMessages } from "../settings/messages.ts";
import type { FolderSettings } from "../settings/view.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { withTilde } from "../ui/paths.ts";
import { useMessages } from "./messages.ts";
import { programNames } from "./PluginEntry.tsx";
import { useTask } from "./useTask.tsx";

const MOST_SHOWN = 50;
const SEARCH_FROM = 8;

interface MarketplaceProps {
  settings: FolderSettings;
  marketplace: MarketplaceInfo;
  installed: Set<string>;
  /** Absent where the user may install nothing. */
  onInstall?(id: string, signal: AbortSignal): Promise<string>;
}

export function MarketplaceEntry(props: MarketplaceProps): ReactNode {
  const t = useMessages();
  const { layers } = useSettingsMessages();
  const { host, cwd } = props.settings;
  const { name, source, from, offers, problems } = props.marketplace;
  const home = useAtomValue(host.infoAtom)?.home;
  const [open, setOpen] = useState(false);
  const { run, progress } = useTask(props.settings, name);
  const refresh = (): void =>
    run((signal) => host.request("marketplace/refresh", { cwd, name }, signal).then(() => t.refreshed(name)));
  const remove = (): void => run(() => host.request("marketplace/remove", { cwd, name }).then(() => t.removed(name)));
  const verb = offers ? t.refresh : t.fetch;
  return (
    <Entry
      name={name}
      source={from === "wave" || from === "claude" ? programNames[from] : layers[from]}
      status={offers || problems.length > 0 ? undefined : { tone: "off", text: t.notFetched }}
      problem={problems.join("\n")}
      actions={
        <>
          {source && (
            <Button aria-label={t.withName(verb, name)} onClick={refresh}>
              {verb}
            </Button>
          )}
          <span className="plugin-removal">
            {["user", "project", "local"].includes(from) && (
              <IconButton icon="trash" label={t.removeNamed(name)} onClick={remove} />
            )}
          </span>
        </>
      }
    >
      {source && <p className="muted small">{withTilde(home, source)}</p>}
      {progress}
      {offers && (
        <Disclosure summary={t.offers(offers.length)} open={open} onToggle={setOpen}>
          {offers.length > 0 && <Offers {...props} />}
        </Disclosure>
      )}
    </Entry>
  );
}

function Offers(props: MarketplaceProps): ReactNode {
  const t = useMessages();
  const { name, offers = [] } = props.marketplace;
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const matches = offers.filter((offer) => {
    const text = `${offer.name} ${offer.description ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      {offers.length >= SEARCH_FROM && (
        <input
          className="input"
          type="search"
          aria-label={t.filter(name)}
          placeholder={t.filter(name)}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      )}
      <ul className="plain-list plugin-offers" aria-label={name}>
        {matches.slice(0, MOST_SHOWN).map((offer) => (
          <Offer key={offer.name} {...props} offer={offer} />
        ))}
      </ul>
      {matches.length === 0 && <p className="muted">{t.noMatch}</p>}
      {matches.length > MOST_SHOWN && <p className="muted small">{t.moreMatches(matches.length - MOST_SHOWN)}</p>}
    </>
  );
}

type OfferProps = MarketplaceProps & { offer: NonNullable<MarketplaceInfo["offers"]>[number] };

function Offer({ settings, marketplace, installed, onInstall, offer }: OfferProps): ReactNode {
  const t = useMessages();
  const id = `${offer.name}@${marketplace.name}`;
  const { run, progress } = useTask(settings, `offer ${id}`);
  return (
    <Entry
      name={offer.name}
      source={offer.version}
      description={offer.description}
      status={installed.has(id) ? { tone: "good", text: t.installed } : undefined}
      actions={
        onInstall &&
        !installed.has(id) && (
          <Button aria-label={t.installNamed(offer.name)} onClick={() => run((signal) => onInstall(id, signal))}>
            {t.install}
          </Button>
        )
      }
    >
      {progress}
    </Entry>
  );
}
