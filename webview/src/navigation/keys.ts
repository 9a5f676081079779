const onMac = /Mac/.test(navigator.userAgent);

/** Alt, which browsers leave free. On a Mac, Option alone types characters, so there it takes Control too. */
export function holdsShortcutKeys({ altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return altKey && ctrlKey === onMac && !metaKey;
}

/** A tooltip that names a shortcut. */
export function withKeys(label: string, key: string): string {
  return `${label} (${onMac ? "⌃⌥" : "Alt+"}${key})`;
}
