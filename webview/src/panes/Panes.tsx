import "./panes.css";
import { useAtomValue, useSetAtom } from "jotai";
import { Fragment, memo, type ReactNode, useMemo } from "react";
import { Chat } from "../chat/Chat.tsx";
import { PlaceContext } from "../ide/place.ts";
import { lazyView } from "../navigation/lazy.tsx";
import { focusedIdAtom, focusedPaneAtom, type Pane, panesAtom, stackedAtom } from "../navigation/panes.ts";
import { useMessages } from "./messages.ts";
import { useSessionDrop } from "./useSessionDrop.ts";

const Divider = lazyView(async () => (await import("./Divider.tsx")).Divider);

/** Dragging a divider renders the panes again, which their chats need not follow. */
const PaneChat = memo(Chat);

export function Panes(): ReactNode {
  const panes = useAtomValue(panesAtom);
  const focused = useAtomValue(focusedPaneAtom);
  const stacked = useAtomValue(stackedAtom);
  return (
    <div className="panes" data-stacked={stacked} data-split={panes.length > 1}>
      {panes.map((pane, index) => (
        <Fragment key={pane.id}>
          {index > 0 && <Divider before={panes[index - 1] as Pane} after={pane} stacked={stacked} />}
          <PaneView pane={pane} number={panes.length > 1 ? index + 1 : undefined} focused={pane === focused} />
        </Fragment>
      ))}
    </div>
  );
}

function PaneView({ pane, number, focused }: { pane: Pane; number?: number; focused: boolean }): ReactNode {
  const t = useMessages();
  const setFocusedId = useSetAtom(focusedIdAtom);
  const drop = useSessionDrop(pane);
  const { host } = pane.address;
  const place = useMemo(() => ({ host }), [host]);
  return (
    <div
      className="pane"
      style={{ flexGrow: pane.share }}
      data-focused={focused}
      {...(number && { role: "group", "aria-label": t.pane(number) })}
      onPointerDownCapture={() => setFocusedId(pane.id)}
      onFocusCapture={() => setFocusedId(pane.id)}
      {...drop}
    >
      <PlaceContext value={place}>
        <PaneChat address={pane.address} />
      </PlaceContext>
    </div>
  );
}
