import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { type Option, OptionField, OptionList, useOptions } from "../ui/OptionList.tsx";
import { Popup } from "../ui/Popup.tsx";
import type { Branches } from "./placement.ts";
import { useMessages } from "./placement-messages.ts";

const MOST_SHOWN = 100;

interface BranchChoice {
  branches: Branches;
  value: string;
  onChange(branch: string): void;
}

export function BranchPicker({ branches, value, disabled, onChange }: BranchChoice & { disabled: boolean }): ReactNode {
  const t = useMessages();
  const [open, setOpen] = useState(false);
  const choose = (branch: string): void => {
    onChange(branch);
    setOpen(false);
  };
  return (
    <Popup
      open={open}
      onOpenChange={setOpen}
      label={t.branches}
      className="branch-popup"
      trigger={
        <Button icon="branch" aria-label={t.branch(value)} title={value} disabled={disabled}>
          <span className="truncate">{value}</span>
          <Icon name="chevronDown" className="small muted" />
        </Button>
      }
    >
      <BranchSearch branches={branches} value={value} onChange={choose} />
    </Popup>
  );
}

function BranchSearch({ branches, value, onChange }: BranchChoice): ReactNode {
  const t = useMessages();
  const [query, setQuery] = useState("");
  const current = branches.current ?? "HEAD";
  const matches = [...new Set([current, ...branches.branches])].filter((name) =>
    name.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const options = matches.slice(0, MOST_SHOWN).map(
    (name): Option => ({
      key: name,
      label: name,
      hint: name === current ? t.current : undefined,
      icon: name === value ? "check" : null,
      pick: () => onChange(name),
    }),
  );
  const control = useOptions(options, query);
  return (
    <div className="field">
      <OptionField
        control={control}
        aria-label={t.filter}
        placeholder={t.filter}
        value={query}
        onChange={(event) => setQuery(event.target.value)}
      />
      <OptionList control={control} label={t.branches} />
      {matches.length === 0 && <p className="menu-label">{t.noMatch}</p>}
      {matches.length > MOST_SHOWN && <p className="menu-label">{t.moreBranches(matches.length - MOST_SHOWN)}</p>}
    </div>
  );
}
