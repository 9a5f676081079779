import { useAtomValue } from "jotai";
import type { ReactNode } from "react";
import { lazyView } from "../navigation/lazy.tsx";
import { screenAtom } from "../navigation/navigation.ts";
import { Loading } from "../ui/Loading.tsx";
import { isSettingsTab } from "./open.ts";

const SettingsPage = lazyView(async () => (await import("./SettingsPage.tsx")).SettingsPage, <Loading />);

/** Shows the settings page in place of its children while that is open. */
export function SettingsScreen({ children }: { children: ReactNode }): ReactNode {
  if (useAtomValue(screenAtom) !== "settings" && !isSettingsTab) return children;
  return <SettingsPage />;
}
