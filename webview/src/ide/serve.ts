import { type HostAction, type ideRequests, type Params, type Payload, toProblem } from "@wavedeck/protocol";
import { draftOf } from "../composer/draft.ts";
import { merge, NOTHING_TYPED } from "../composer/prompt.ts";
import { safeAddress } from "../markdown/links.ts";
import { openChat, openChatAtom, openNewChat } from "../navigation/navigation.ts";
import { localHost } from "../rpc/hosts.ts";
import { store } from "../rpc/store.ts";
import { openNeighbour } from "../session-list/tree.ts";
import { showSettings } from "../settings/open.ts";
import { inboxAtom } from "./inbox.ts";
import { fileChip } from "./references.ts";

const actions: Record<HostAction, () => void> = {
  newChat: () => openNewChat(),
  nextSession: () => openNeighbour(1),
  previousSession: () => openNeighbour(-1),
  showSettings: () => showSettings("global"),
};

/** A failure shows above the composer of the focused chat. */
export function askIde<M extends keyof typeof ideRequests>(method: M, params: Params<M>): void {
  const { problemAtom } = draftOf(store.get(openChatAtom));
  store.set(problemAtom, null);
  localHost.request(method, params).catch((error: unknown) => store.set(problemAtom, toProblem(error)));
}

export function serveIde(): void {
  for (const type of ["click", "auxclick"] as const) addEventListener(type, openLinkOutside);
  store.sub(inboxAtom, emptyInbox);
  emptyInbox();
}

/** The embedded browser may show this page and no other. */
function openLinkOutside(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  const url = link && link.origin !== location.origin && safeAddress(link.href);
  if (!url || event.defaultPrevented || event.button > 1) return;
  event.preventDefault();
  askIde("ide/openLink", { url });
}

function emptyInbox(): void {
  const inbox = store.get(inboxAtom);
  if (inbox.length > 0) store.set(inboxAtom, []);
  for (const wish of inbox) {
    if (typeof wish === "string") actions[wish]();
    else if ("sessionId" in wish) openChat({ host: localHost, sessionId: wish.sessionId });
    else addToChat(wish);
  }
}

function addToChat(file: Payload<"ide/addToChat">): void {
  const focused = store.get(openChatAtom);
  const address = focused.host === localHost ? focused : { host: localHost, sessionId: null };
  draftOf(address).edit((typed) => merge(typed, { ...NOTHING_TYPED, files: [fileChip(file)] }));
  openChat(address);
}
