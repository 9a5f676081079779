/** Splits `/name args`. A path such as `/etc/hosts` is no name. */
export function slashCommand(text: string): { name: string; args: string } | undefined {
  const [start, name] = /^\s*\/([\p{L}\p{N}][\p{L}\p{N}_.:-]*)(?:\s|$)/u.exec(text) ?? [];
  return start && name ? { name, args: text.slice(start.length).trim() } : undefined;
}
