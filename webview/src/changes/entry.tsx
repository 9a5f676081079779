import { lazyView } from "../navigation/lazy.tsx";

/** The header's button, and the panel that it opens. For a session that has changed some file, with its id as key. */
export const Changes = lazyView(async () => (await import("./ChangesButton.tsx")).ChangesButton);
