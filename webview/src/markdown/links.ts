const SAFE_PROTOCOLS = ["http:", "https:", "mailto:"];

/** Judged as the browser would read it. Relative addresses have no meaning here, so they fail too. */
export function safeAddress(href: string): string | undefined {
  if (!URL.canParse(href)) return undefined;
  const url = new URL(href);
  return SAFE_PROTOCOLS.includes(url.protocol) ? url.href : undefined;
}
