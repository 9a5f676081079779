import { type ComponentProps, type ReactNode, useId } from "react";

export function TextField({
  label,
  hint,
  ...rest
}: ComponentProps<"input"> & { label: string; hint?: string }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        autoComplete="off"
        spellCheck={false}
        aria-describedby={hint && `${id}-hint`}
        {...rest}
      />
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
