import type { ReactNode } from "react";
import * as icons from "./icons.ts";

export type IconName = keyof typeof icons;

interface IconProps {
  name: IconName;
  className?: string;
  /** Only for an icon that says something that the text beside it does not. */
  label?: string;
}

/** React sets the markup again whenever this object is a new one. */
const markup = Object.fromEntries(Object.entries(icons).map(([name, svg]) => [name, { __html: svg }]));

export function Icon({ name, className = "", label }: IconProps): ReactNode {
  return (
    <span
      className={`icon ${className}${name === "spinner" ? " spinner" : ""}`}
      {...(label ? { role: "img", "aria-label": label, title: label } : { "aria-hidden": true })}
      // A bundled drawing, far cheaper to paint inline than as a mask.
      dangerouslySetInnerHTML={markup[name]}
    />
  );
}
