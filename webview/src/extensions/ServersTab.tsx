import "./servers.css";
import type { ServerEntry } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useEffect, useState } from "react";
import type { Host } from "../rpc/host.ts";
import { LoginDialog } from "../settings/LoginDialog.tsx";
import { useMessages as useSettingsMessages } from "../settings/messages.ts";
import { showSettings } from "../settings/open.ts";
import { Group } from "../settings/parts.tsx";
import { useReport } from "../settings/Toasts.tsx";
import type { SectionProps } from "../settings/view.ts";
import { Button } from "../ui/Button.tsx";
import { Disclosure } from "../ui/Disclosure.tsx";
import { Exact } from "../ui/Exact.tsx";
import { withTilde } from "../ui/paths.ts";
import { Entry, EntryList, type EntryStatus, TabIntro } from "./EntryList.tsx";
import { useMessages } from "./messages.ts";
import { SavedSwitch } from "./SavedSwitch.tsx";
import { useServerMessages } from "./server-messages.ts";
import { useListing } from "./useListing.ts";

/** The agent keeps servers that no session uses for a minute after it was last asked about them. */
const ASK_AGAIN_MS = 20_000;

const TONES: Record<ServerEntry["status"], EntryStatus["tone"]> = {
  idle: "off",
  connecting: "busy",
  connected: "good",
  needsSignIn: "waiting",
  failed: "bad",
  disabled: "off",
  untrusted: "waiting",
};

export function ServersTab({ settings: { host, cwd } }: SectionProps): ReactNode {
  const t = useServerMessages();
  const listing = useListing(host, "server/list", { cwd });
  const { reload } = listing;
  useEffect(() => {
    const unmounted = new AbortController();
    host.on("server/changed", () => reload(), unmounted.signal);
    const timer = setInterval(reload, ASK_AGAIN_MS);
    return () => {
      unmounted.abort();
      clearInterval(timer);
    };
  }, [host, reload]);
  const row = (server: ServerEntry): ReactNode => <Server key={server.id} host={host} cwd={cwd} server={server} />;
  return (
    <>
      <TabIntro text={t.intro} onRefresh={reload} />
      <EntryList listing={listing} label={t.mcpServers} empty={t.noMcp}>
        {({ mcp }) => mcp.map(row)}
      </EntryList>
      {listing.value && (
        <Group title={t.languageServers} hint={t.languageHint}>
          <EntryList listing={listing} label={t.languageServers} empty={t.noLsp}>
            {({ lsp }) => lsp.map(row)}
          </EntryList>
        </Group>
      )}
    </>
  );
}

function Server({ host, cwd, server }: { host: Host; cwd?: string; server: ServerEntry }): ReactNode {
  const t = useServerMessages();
  const shared = useMessages();
  const { layers } = useSettingsMessages();
  const report = useReport();
  const [signingIn, setSigningIn] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  const {
    id,
    name,
    layer,
    plugin,
    path,
    runs,
    status,
    problem,
    signedIn,
    keptOut,
    heldOff,
    tools = [],
    endings,
  } = server;
  const home = useAtomValue(host.infoAtom)?.home;
  const which = { cwd, id };
  const action = (text: string, onClick: () => void, primary = false): ReactNode => (
    <Button variant={primary ? "primary" : "plain"} aria-label={`${text}: ${name}`} onClick={onClick}>
      {text}
    </Button>
  );
  const again = endings ? (status === "idle" ? t.start : t.restart) : t.reconnect;
  const statuses = { ...t.statuses, untrusted: shared.waitsForTrust, ...(endings && { connected: t.running }) };
  return (
    <Entry
      name={name}
      source={layer ? layers[layer] : shared.plugin(plugin ?? "")}
      status={{ tone: TONES[status], text: statuses[status] }}
      problem={problem}
      file={path ? { host, path } : undefined}
      actions={
        <>
          {status === "needsSignIn" && action(t.signIn, () => setSigningIn(true), true)}
          {signedIn && action(t.signOut, () => void report(host.request("server/signOut", which), t.signedOut(name)))}
          {(status === "untrusted" || keptOut) && action(t.reviewTrust, () => showSettings("project"))}
          {status !== "untrusted" &&
            status !== "disabled" &&
            action(again, () => void report(host.request("server/restart", which), t.starting(name)))}
          {!endings && status !== "untrusted" && (
            <SavedSwitch
              label={t.on}
              aria-label={`${t.on}: ${name}`}
              saved={status !== "disabled"}
              disabled={heldOff !== undefined}
              save={(on) => host.request("server/turn", { ...which, on })}
            />
          )}
        </>
      }
    >
      <p className="muted small">
        <code>
          <Exact text={runs} />
        </code>
      </p>
      {endings && <p className="muted small">{t.takes(endings.join(" "))}</p>}
      {heldOff && <p className="muted small">{t.heldOff(heldOff.key, withTilde(home, heldOff.path ?? ""))}</p>}
      {keptOut && <p className="muted small">{t.keptOut}</p>}
      {tools.length > 0 && (
        <div>
          <Disclosure summary={t.tools(tools.length)} open={unfolded} onToggle={setUnfolded}>
            <dl className="server-tools small">
              {tools.map((tool) => (
                <div key={tool.name}>
                  <dt>
                    <code>{tool.name}</code>
                  </dt>
                  <dd className="muted">{tool.description}</dd>
                </div>
              ))}
            </dl>
          </Disclosure>
        </div>
      )}
      {signingIn && (
        <LoginDialog
          title={t.signInTo(name)}
          advice={t.signInAdvice}
          codeLabel={t.address}
          start={() => host.request("server/signIn", which)}
          wait={(left) => host.request("server/signInWait", {}, left)}
          submit={(code) => host.request("server/signInCode", { code })}
          onClose={() => setSigningIn(false)}
        />
      )}
    </Entry>
  );
}
