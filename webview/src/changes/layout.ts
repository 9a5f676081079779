import { type ComponentProps, useEffect, useLayoutEffect, useRef, useState } from "react";

/** From this width on, a chat and the panel each have room to be read. */
const BESIDE_PX = 820;

/** Whether the panel can stand beside the conversation, rather than cover it. */
export function useRoom(chat: HTMLElement): boolean {
  const [roomy, setRoomy] = useState(chat.offsetWidth >= BESIDE_PX);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setRoomy(chat.offsetWidth >= BESIDE_PX));
    observer.observe(chat, { box: "border-box" });
    return () => observer.disconnect();
  }, [chat]);
  return roomy;
}

/** The panel takes the focus when it is opened, when it covers what had it, and when an undo removes its button. */
export function useKeptFocus(chat: HTMLElement, beside: boolean): ComponentProps<"section"> {
  const panel = useRef<HTMLElement>(null);
  const hasFocus = useRef(false);
  useEffect(() => {
    if (document.activeElement?.matches(".changes-button")) panel.current?.focus();
  }, []);
  useEffect(() => {
    const focused = document.activeElement;
    const covered = !beside && chat.contains(focused) && !panel.current?.contains(focused);
    if (covered || (hasFocus.current && focused === document.body)) panel.current?.focus();
  });
  return {
    ref: panel,
    tabIndex: -1,
    onFocus() {
      hasFocus.current = true;
    },
    onBlur() {
      hasFocus.current = false;
    },
  };
}
