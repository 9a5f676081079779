import type { serverRequests } from "@wavedeck/protocol";
import type { Handlers } from "./handler.ts";
import { announced, folderOf } from "./settings-handlers.ts";

export const serverHandlers: Pick<Handlers, keyof typeof serverRequests> = {
  "server/list": async ({ cwd }, { hub }) => (await hub.servers()).list(folderOf(cwd)),
  "server/restart": async ({ cwd, id }, { hub }) => (await hub.servers()).restart(folderOf(cwd), id),
  "server/turn": ({ cwd, id, on }, { hub }) =>
    announced(hub, async () => (await hub.servers()).turn(folderOf(cwd), id, on)),
  "server/signIn": async ({ cwd, id }, { hub }) => ({ url: await (await hub.servers()).signIn(folderOf(cwd), id) }),
  async "server/signInWait"(_, { hub, signal }) {
    const { attempt } = await hub.servers();
    signal.addEventListener("abort", () => attempt.cancel());
    await attempt.finished;
  },
  "server/signInCode": async ({ code }, { hub }) => (await hub.servers()).attempt.submit(code),
  "server/signOut": async ({ cwd, id }, { hub }) => (await hub.servers()).signOut(folderOf(cwd), id),
};
