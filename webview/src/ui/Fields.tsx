import { type ComponentProps, type ReactNode, useId } from "react";

/** One line for a name, a path or a query, where the browser's suggestions and spelling marks only get in the way. */
export function Input(props: ComponentProps<"input">): ReactNode {
  return <input className="input" autoComplete="off" spellCheck={false} {...props} />;
}

export function TextField({
  label,
  hint,
  ...rest
}: ComponentProps<"input"> & { label: string; hint?: string }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <Input id={id} aria-describedby={hint && `${id}-hint`} {...rest} />
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

/** A radio button or a checkbox. */
export function Choice({
  label,
  hint,
  ...rest
}: ComponentProps<"input"> & { label: string; hint?: string }): ReactNode {
  return (
    <label className="choice">
      <input {...rest} />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
