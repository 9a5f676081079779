import type { hookRequests } from "@wavedeck/protocol";
import type { Handlers } from "./handler.ts";
import { folderOf } from "./settings-handlers.ts";

export const hookHandlers: Pick<Handlers, keyof typeof hookRequests> = {
  "hook/list": async ({ cwd }) => (await import("../extensions/hooks/listing.ts")).hookListing(folderOf(cwd)),
};
