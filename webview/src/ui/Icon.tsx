import type { ReactNode } from "react";
import * as icons from "./icons.ts";

export type IconName = keyof typeof icons;

interface IconProps {
  name: IconName;
  className?: string;
  /** Only for an icon that says something that the text beside it does not. */
  label?: string;
}

/** Drawn as a mask, so that it takes the colour of the text around it. */
export function Icon({ name, className = "", label }: IconProps): ReactNode {
  return (
    <span
      className={`icon ${className}${name === "spinner" ? " spinner" : ""}`}
      // biome-ignore lint/performance/noDynamicNamespaceImportAccess: the module lists only icons that are in use
      style={{ maskImage: `url("${icons[name]}")` }}
      {...(label && { role: "img", "aria-label": label, title: label })}
    />
  );
}
