import { Input } from "../ui/Fields.tsx";
import "./search.css";
import { limits } from "@wavedeck/protocol";
import { useAtom, useAtomValue } from "jotai";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { useComposition } from "../composer/useComposition.ts";
import { lazyView } from "../navigation/lazy.tsx";
import { screenAtom } from "../navigation/navigation.ts";
import { store } from "../rpc/store.ts";
import { IconButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Popup } from "../ui/Popup.tsx";
import { filterAtom, isActive, searchTextAtom } from "./filter.ts";
import { useMessages } from "./messages.ts";

const FilterPanel = lazyView(async () => (await import("./FilterPanel.tsx")).FilterPanel);

const FIELD_ID = "session-search";

export function focusSearch(): void {
  const field = (): HTMLInputElement | null => document.querySelector(`#${FIELD_ID}`);
  if (!field()?.offsetParent) flushSync(() => store.set(screenAtom, "sessions"));
  field()?.focus();
  field()?.select();
}

export function SearchBar({ onArrowDown }: { onArrowDown(): void }): ReactNode {
  const t = useMessages();
  const [text, setText] = useAtom(searchTextAtom);
  const filtered = isActive(useAtomValue(filterAtom));
  const [filtering, setFiltering] = useState(false);
  const composition = useComposition();

  const handleKey = (event: KeyboardEvent<HTMLInputElement>): void => {
    event.stopPropagation();
    if (composition.owns(event)) return;
    if (event.key === "ArrowDown") onArrowDown();
    else if (event.key !== "Escape") return;
    else if (text) setText("");
    else event.currentTarget.blur();
    event.preventDefault();
  };

  return (
    <div className="search-bar line">
      <div className="search-field grow">
        <Icon name="search" className="muted" />
        <Input
          id={FIELD_ID}
          type="search"
          aria-label={t.search}
          placeholder={t.search}
          maxLength={limits.searchText}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={handleKey}
          {...composition.handlers}
        />
      </div>
      <Popup
        className="filter-panel"
        label={t.filter}
        side="bottom"
        align="end"
        open={filtering}
        onOpenChange={setFiltering}
        trigger={<IconButton icon="filter" data-active={filtered} label={filtered ? t.filterActive : t.filter} />}
      >
        <FilterPanel onApplied={() => setFiltering(false)} />
      </Popup>
    </div>
  );
}
