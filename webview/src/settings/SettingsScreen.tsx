import { useAtomValue } from "jotai";
import { lazy, type ReactNode, Suspense } from "react";
import { whenServed } from "../navigation/lazy.tsx";
import { screenAtom } from "../navigation/navigation.ts";
import { Loading } from "../ui/Loading.tsx";
import { isSettingsTab } from "./open.ts";

const SettingsPage = lazy(async () => ({
  default: (await whenServed(() => import("./SettingsPage.tsx"))).SettingsPage,
}));

/** Shows the settings page in place of its children while that is open. */
export function SettingsScreen({ children }: { children: ReactNode }): ReactNode {
  if (useAtomValue(screenAtom) !== "settings" && !isSettingsTab) return children;
  return (
    <Suspense fallback={<Loading />}>
      <SettingsPage />
    </Suspense>
  );
}
