import "./notices.css";
import type { Problem, SettingValue, Trust } from "@wavedeck/protocol";
import { useAtomValue } from "jotai";
import { type ReactNode, useState } from "react";
import { ProblemView } from "../problems/ProblemView.tsx";
import { useActions } from "../rpc/hooks.ts";
import type { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Exact } from "../ui/Exact.tsx";
import { Icon } from "../ui/Icon.tsx";
import { withTilde } from "../ui/paths.ts";
import { Scroller } from "../ui/Scroller.tsx";
import { useNoticeMessages } from "./notice-messages.ts";
import { settingsOf } from "./view.ts";

/** Above a chat: what is wrong with its folder's settings, and what waits for trust. */
export function SettingsNotices({ host, cwd }: { host: Host; cwd: string | null }): ReactNode {
  const settings = settingsOf(host, cwd);
  const { view } = useAtomValue(settings.loadedAtom);
  const setup = useAtomValue(settings.setupAtom);
  return (
    <div className="settings-notices column">
      <SettingsProblems problems={setup?.problems ?? []} />
      {cwd && view && view.trust.waiting.length > 0 && (
        <TrustNotice key={cwd} host={host} cwd={cwd} trust={view.trust} />
      )}
    </div>
  );
}

export function SettingsProblems({ problems }: { problems: Problem[] }): ReactNode {
  const t = useNoticeMessages();
  if (problems.length === 0) return null;
  return (
    <div className="settings-notice" role="alert">
      <Icon name="warning" className="warning" />
      <div className="grow">
        <p>{t.problems}</p>
        <Scroller label={t.problemList} className="notice-details muted small" lang="en">
          {problems.map(({ message }, index) => (
            <p key={index}>{message}</p>
          ))}
        </Scroller>
      </div>
    </div>
  );
}

function TrustNotice({ host, cwd, trust }: { host: Host; cwd: string; trust: Trust }): ReactNode {
  const t = useNoticeMessages();
  const home = useAtomValue(host.infoAtom)?.home;
  /** What the question showed when it opened. A later change must not slip under the user's click. */
  const [asked, setAsked] = useState<Trust>();
  const { run, problem } = useActions();
  const answer = (request: () => Promise<void>): void =>
    run("answer", async () => {
      try {
        await request();
        setAsked(undefined);
      } catch (error) {
        const settings = settingsOf(host, cwd);
        await settings.load();
        setAsked(store.get(settings.loadedAtom).view?.trust);
        throw error;
      }
    });
  const { trusted, declined, waiting } = trust;
  return (
    <div className={declined ? "line muted small" : "settings-notice"}>
      <Icon name="shield" className={declined ? "" : "warning"} />
      <p className="grow">{declined ? t.leftOut(waiting.length) : trusted ? t.changed : t.wantsTrust}</p>
      <Button variant="link" onClick={() => setAsked(trust)}>
        {t.review}
      </Button>
      {asked && (
        <Dialog title={trusted ? t.changedQuestion : t.trustQuestion} onClose={() => setAsked(undefined)}>
          <code className="trust-folder">
            <Exact text={withTilde(home, cwd)} />
          </code>
          <p>{t.trustAdvice}</p>
          <Grants waiting={asked.waiting} />
          {problem && <ProblemView problem={problem} />}
          <div className="actions">
            <span className="grow" />
            <Button onClick={() => answer(() => host.request("trust/decline", { cwd }))}>{t.leaveOut}</Button>
            <Button
              variant="primary"
              onClick={() => answer(() => host.request("trust/accept", { cwd, digest: asked.digest }))}
            >
              {trusted ? t.applyChanges : t.trustFolder}
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}

type Kind = keyof ReturnType<typeof useNoticeMessages>["grants"];

/** In the order of the harm that they could do. */
const kinds: [Kind, RegExp][] = [
  ["hooks", /^(hooks|worktree)\./],
  ["programs", /^(mcp|lsp)Servers\./],
  ["agents", /^agents?(\.|$)/],
  ["agentFiles", /^agentFiles\./],
  ["server", /^env\.\w+_BASE_URL$/i],
  ["plugins", /^(enabledPlugins|marketplaces)\./],
  ["mode", /^permissions\.permissionMode$/],
  ["allow", /^permissions\.allow$/],
  ["skills", /^(skills|subagents)\./],
  ["folders", /^permissions\.additionalDirectories$/],
  ["env", /^env\./],
  ["other", /^/],
];

const kindOf = ({ key }: SettingValue): Kind | undefined => kinds.find(([, pattern]) => pattern.test(key))?.[0];

function grantText({ key, value }: SettingValue): string {
  const name = key.replace(/^(env|hooks)\./, "");
  if (/^(skills|subagents)\./.test(key)) return `${key.replace(/^\w+\./, "")}: ${value}`;
  if (key.startsWith("hooks.")) {
    const { matcher, hooks } = value as { matcher?: string; hooks: { command?: string; args?: string[] }[] };
    const textOf = (hook: (typeof hooks)[number]): string =>
      hook.command ? [hook.command, ...(hook.args ?? [])].join(" ") : JSON.stringify(hook);
    return hooks.map((hook) => `${name}${matcher ? ` (${matcher})` : ""}: ${textOf(hook)}`).join("\n");
  }
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return /^(permissions|agentFiles)\./.test(key) ? text : `${name}=${text}`;
}

/** What a folder's settings would do, word for word. */
export function Grants({ waiting }: { waiting: SettingValue[] }): ReactNode {
  const t = useNoticeMessages();
  return (
    <Scroller label={t.grantList} className="grants">
      <dl>
        {kinds.map(([kind]) => {
          const grants = waiting.filter((grant) => kindOf(grant) === kind);
          return (
            grants.length > 0 && (
              <div key={kind}>
                <dt className="muted small">{t.grants[kind]}</dt>
                {grants.map((grant, index) => (
                  <dd key={index}>
                    <code>
                      <Exact text={grantText(grant)} />
                    </code>
                  </dd>
                ))}
              </div>
            )
          );
        })}
      </dl>
    </Scroller>
  );
}
