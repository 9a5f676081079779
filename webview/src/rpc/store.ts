import { createStore } from "jotai/vanilla";

/** Explicit, so that the agent's events can be applied from outside React. */
export const store = createStore();
