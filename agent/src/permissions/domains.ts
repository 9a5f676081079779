export const hostOf = (address: string): string => new URL(address).hostname.replace(/\.$/, "");

/** Reads `domain:example.com`, `domain:*.example.com` or `domain:*` as a test for host names. */
export function domainPattern(pattern: string): ((host: string) => boolean) | undefined {
  if (/^(domain:\s*)?\*$/i.test(pattern)) return () => true;
  const [, subdomains, name] = /^domain:\s*(\*\.)?([^\s*/\\@:?#[]+|\[[\da-f:.]+\])$/i.exec(pattern) ?? [];
  if (!name || !URL.canParse(`http://${name}`)) return undefined;
  const domain = hostOf(`http://${name}`);
  return (host) => (subdomains ? host.endsWith(`.${domain}`) : host === domain);
}
