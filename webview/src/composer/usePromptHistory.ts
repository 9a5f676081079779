import { type KeyboardEvent, useRef } from "react";
import type { Host } from "../rpc/host.ts";

/**
 * Returns a key handler that steps through earlier prompts, and says whether it took the key.
 * It starts only from an empty composer and ends at the first edit, so it never replaces the user's own words.
 */
export function usePromptHistory(
  host: Host,
  cwd: string | null,
  show: (text: string) => void,
): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const place = useRef({ prompts: [] as string[], index: -1 });

  const begin = async (field: HTMLTextAreaElement, folder: string): Promise<void> => {
    const prompts = await host.request("prompt/history", { cwd: folder }).catch(() => []);
    if (field.value !== "" || prompts[0] === undefined) return;
    place.current = { prompts, index: 0 };
    show(prompts[0]);
  };

  return (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step || !cwd || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return false;
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    const { prompts, index } = place.current;
    const ahead = step > 0 ? value.slice(0, selectionStart) : value.slice(selectionEnd);
    if (value === "" && step > 0) void begin(event.currentTarget, cwd);
    else if (value === prompts[index] && !ahead.includes("\n") && index + step < prompts.length) {
      place.current.index += step;
      show(prompts[index + step] ?? "");
    } else return false;
    event.preventDefault();
    return true;
  };
}
