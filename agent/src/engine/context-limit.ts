import type { Target } from "../settings/types.ts";

/** Windows that servers named when they refused a request. */
const statedWindows = new Map<string, number>();
const keyOf = ({ endpoint, model }: Target): string => `${endpoint.baseURL} ${model}`;

export function learnWindow(target: Target, tokens: number): void {
  statedWindows.set(keyOf(target), tokens);
}

export function contextLimit(target: Target): number {
  return Math.min(target.maxInputTokens, statedWindows.get(keyOf(target)) ?? Infinity);
}
