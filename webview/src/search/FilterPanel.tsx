import { useAtom } from "jotai";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { Choice } from "../ui/Fields.tsx";
import { daySpans, filterAtom, NO_FILTER, type Status, statuses } from "./filter.ts";
import { useMessages } from "./messages.ts";

/** Edits a copy of the filter, which closing the panel throws away. */
export function FilterPanel({ onApplied }: { onApplied(): void }): ReactNode {
  const t = useMessages();
  const [applied, apply] = useAtom(filterAtom);
  const [ticked, setTicked] = useState(applied);
  const tick = (status: Status, on: boolean): void =>
    setTicked({ ...ticked, statuses: on ? [...ticked.statuses, status] : ticked.statuses.filter((s) => s !== status) });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        apply(ticked);
        onApplied();
      }}
    >
      <fieldset>
        <legend className="menu-label">{t.status}</legend>
        {statuses.map((status, index) => (
          <Choice
            key={status}
            type="checkbox"
            autoFocus={index === 0}
            label={t.statuses[status]}
            checked={ticked.statuses.includes(status)}
            onChange={({ target }) => tick(status, target.checked)}
          />
        ))}
      </fieldset>
      <fieldset>
        <legend className="menu-label">{t.created}</legend>
        {[undefined, ...daySpans].map((days) => (
          <Choice
            key={days ?? "any"}
            type="radio"
            name="created"
            label={days ? t.daySpans[days] : t.anyTime}
            checked={ticked.days === days}
            onChange={() => setTicked({ ...ticked, days })}
          />
        ))}
      </fieldset>
      <div className="actions">
        <Button onClick={() => setTicked(NO_FILTER)}>{t.reset}</Button>
        <Button type="submit" variant="primary">
          {t.apply}
        </Button>
      </div>
    </form>
  );
}
