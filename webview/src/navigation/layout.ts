import { ide } from "../ide/ide.ts";
import { store } from "../rpc/store.ts";
import { hashOfPanes, readAddressBar } from "./navigation.ts";
import { focusedIdAtom, focusedPaneAtom, panesAtom } from "./panes.ts";
import { PROJECT_SUFFIX } from "./project.ts";

const KEY = `panes-${ide?.view.kind ?? "tab"}${PROJECT_SUFFIX}`;

/** The panes' sizes and focus outlast a reload, but not the tab or the IDE: a fresh start is a new chat. */
export function keepLayout(): void {
  const [hash, focused, ...shares] = read()?.split("|") ?? [];
  // An IDE reloads at the bare address.
  if (ide && hash) {
    history.replaceState(null, "", hash);
    readAddressBar();
  }
  if (hash === location.hash) {
    const panes = store.get(panesAtom).map((pane, at) => ({ ...pane, share: Number(shares[at]) || 1 }));
    store.set(panesAtom, panes);
    store.set(focusedIdAtom, (id) => panes[Number(focused)]?.id ?? id);
  }
  store.sub(panesAtom, save);
  store.sub(focusedIdAtom, save);
}

function read(): string | null | undefined {
  return ide ? document.cookie.match(`${KEY}=([^;]*)`)?.[1] : sessionStorage.getItem(KEY);
}

function save(): void {
  const panes = store.get(panesAtom);
  const focused = panes.indexOf(store.get(focusedPaneAtom));
  const layout = [hashOfPanes(panes), focused, ...panes.map(({ share }) => share)].join("|");
  // An IDE reloads into a new tab, with new session storage. A cookie with no expiry lasts until the IDE exits.
  // biome-ignore lint/suspicious/noDocumentCookie: it is read before the first render, which `cookieStore` cannot be
  if (ide) document.cookie = `${KEY}=${layout}`;
  else sessionStorage.setItem(KEY, layout);
}
