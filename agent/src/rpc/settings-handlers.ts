import type { settingsRequests } from "@wavedeck/protocol";
import { realFolder } from "../system/folder.ts";
import type { Handlers } from "./handler.ts";
import type { Hub } from "./hub.ts";

const trust = () => import("../settings/trust.ts");

const grants = async (cwd: string) => (await import("../extensions/markdown/grants.ts")).folderGrants(realFolder(cwd));

export const folderOf = (cwd?: string): string | undefined => (cwd === undefined ? undefined : realFolder(cwd));

export async function announced<T>(hub: Hub, change: () => Promise<T>): Promise<T> {
  const live = await hub.settings();
  // Also after a failure, which may come from a view that is out of date.
  return change().finally(() => live.announce());
}

export const settingsHandlers: Pick<Handlers, keyof typeof settingsRequests> = {
  async "settings/get"({ cwd }, { hub }) {
    const folder = folderOf(cwd);
    (await hub.settings()).watch(folder);
    return (await import("../sessions/settings-view.ts")).settingsView(folder);
  },
  "settings/save": ({ cwd, layer, changes }, { hub }) =>
    announced(hub, async () => (await import("../sessions/setup.ts")).changeSettings(layer, changes, folderOf(cwd))),

  "trust/accept": ({ cwd, digest }, { hub }) =>
    announced(hub, async () => void (await (await trust()).acceptFolder(realFolder(cwd), digest, await grants(cwd)))),
  "trust/decline": ({ cwd }, { hub }) =>
    announced(hub, async () => (await trust()).declineFolder(realFolder(cwd), await grants(cwd))),
  "trust/revoke": ({ cwd }, { hub }) =>
    announced(hub, async () => (await trust()).revokeFolder(realFolder(cwd), await grants(cwd))),

  "login/start": async (_, { hub }) => ({ url: await (await hub.settings()).startLogin() }),
  async "login/wait"(_, { hub, signal }) {
    const { login } = await hub.settings();
    signal.addEventListener("abort", () => login.cancel());
    await announced(hub, () => login.finished);
  },
  "login/code": ({ code }, { hub }) => announced(hub, async () => (await hub.settings()).login.submit(code)),
  "login/logout": (_, { hub }) => announced(hub, async () => (await import("../organisation/login.ts")).logout()),
};
