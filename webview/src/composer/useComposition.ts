import { type DOMAttributes, type KeyboardEvent, useRef } from "react";

/** What browsers report for a key that an input method has taken. */
const IME_KEY_CODE = 229;

interface Composition {
  handlers: DOMAttributes<HTMLElement>;
  /** Whether the key belongs to an input method, like the Enter that confirms a candidate. */
  owns(event: KeyboardEvent): boolean;
}

/**
 * Embedded browsers may leave `isComposing` unset, and may lose `compositionend`. So composition is tracked too, and
 * any sign of ordinary typing ends it: a lost end event costs one key at most.
 */
export function useComposition(): Composition {
  const composing = useRef(false);
  const end = (): void => {
    composing.current = false;
  };
  return {
    handlers: {
      onCompositionStart: () => {
        composing.current = true;
      },
      onCompositionEnd: end,
      onBlur: end,
    },
    owns(event) {
      if (event.nativeEvent.isComposing || event.keyCode === IME_KEY_CODE) return true;
      const wasComposing = composing.current;
      end();
      if (wasComposing && event.key === "Enter") event.preventDefault();
      return wasComposing;
    },
  };
}
