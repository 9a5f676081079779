import { createStore } from "jotai";

/** Explicit, so that the agent's events can be applied from outside React. */
export const store = createStore();
