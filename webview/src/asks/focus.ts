/** Moves the focus to the first thing that answers the ask inside `container`. */
export function focusAsk(container: HTMLElement): void {
  container.querySelector<HTMLElement>(".ask :is(input, .actions button)")?.focus();
}
