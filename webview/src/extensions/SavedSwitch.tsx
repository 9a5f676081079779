import { type ReactNode, useEffect, useState } from "react";
import { useReport } from "../settings/Toasts.tsx";
import { Choice } from "../ui/Fields.tsx";

interface SavedSwitchProps {
  label: string;
  "aria-label": string;
  saved: boolean;
  disabled: boolean;
  save(on: boolean): Promise<unknown>;
}

/** It moves at once, and moves back if saving fails. */
export function SavedSwitch({ saved, save, ...rest }: SavedSwitchProps): ReactNode {
  const report = useReport();
  const [on, setOn] = useState(saved);
  useEffect(() => setOn(saved), [saved]);
  const turn = async (value: boolean): Promise<void> => {
    setOn(value);
    if (!(await report(save(value)))) setOn(saved);
  };
  return <Choice type="checkbox" checked={on} onChange={(event) => void turn(event.target.checked)} {...rest} />;
}
