const OUR_TOOLS = /^(read|grep|glob|edit|write|bash|webfetch|agent|task|skill|lsp|mcp__)/i;

/**
 * A deny rule of Claude Code's, in our spelling. There `//path` starts at the root and `/path` at the project, which
 * people often mistake, so the second is denied in both places.
 */
export function fromClaudeRule(rule: string): string[] {
  if (!OUR_TOOLS.test(rule.trim())) return [];
  const [, tool, slashes, rest] = /^\s*(read|grep|glob|edit|write)\(\s*(\/\/?)(.*)$/is.exec(rule) ?? [];
  if (!tool) return [rule];
  return [`${tool}(/${rest}`, ...(slashes === "/" ? [`${tool}(./${rest}`] : [])];
}
