import type { pluginRequests } from "@wavedeck/protocol";
import type { Handlers } from "./handler.ts";
import { announced, folderOf } from "./settings-handlers.ts";

const manage = () => import("../extensions/plugins/manage.ts");

export const pluginHandlers: Pick<Handlers, keyof typeof pluginRequests> = {
  "plugin/list": async ({ cwd }) => (await import("../extensions/plugins/view.ts")).pluginsView(folderOf(cwd)),
  "plugin/install": ({ cwd, source, layer = "user" }, { hub, signal }) =>
    announced(hub, async () => ({ id: await (await manage()).install(source, layer, signal, folderOf(cwd)) })),
  "plugin/update": ({ cwd, id }, { hub, signal }) =>
    announced(hub, async () => ({ changed: await (await manage()).update(id, signal, folderOf(cwd)) })),
  "plugin/remove": ({ cwd, id }, { hub }) => announced(hub, async () => (await manage()).remove(id, folderOf(cwd))),

  "marketplace/add": ({ cwd, source }, { hub, signal }) =>
    announced(hub, async () => ({ name: await (await manage()).addMarketplace(source, signal, folderOf(cwd)) })),
  "marketplace/refresh": ({ cwd, name }, { hub, signal }) =>
    announced(hub, async () => (await manage()).refreshMarketplace(name, signal, folderOf(cwd))),
  "marketplace/remove": ({ cwd, name }, { hub }) =>
    announced(hub, async () => (await manage()).removeMarketplace(name, folderOf(cwd))),
};
