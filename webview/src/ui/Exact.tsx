import type { ReactNode } from "react";

/** Controls, bidirectional and zero-width marks and odd spaces: all that can make text read unlike what it is. */
const HIDDEN = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

export const hasHiddenCharacters = (text: string): boolean => HIDDEN.test(text);

/** Text that the user must be able to trust: each invisible character is shown as its code point. */
export function Exact({ text }: { text: string }): ReactNode {
  if (!hasHiddenCharacters(text)) return text;
  return text.split(HIDDEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className="hidden-character">
        U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}
      </span>
    ),
  );
}
