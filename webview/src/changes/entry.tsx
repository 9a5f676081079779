import { lazy, type ReactNode, Suspense } from "react";
import type { Session } from "../session/session.ts";

const LazyButton = lazy(async () => ({ default: (await import("./ChangesButton.tsx")).ChangesButton }));

/** The header's button, and the panel that it opens. For a session that has changed some file. */
export function Changes({ session }: { session: Session }): ReactNode {
  return (
    <Suspense>
      <LazyButton key={session.id} session={session} />
    </Suspense>
  );
}
