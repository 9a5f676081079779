import type { ReactNode } from "react";
import { IconButton } from "../ui/Button.tsx";
import { useNoticeMessages } from "./notice-messages.ts";
import { openSettings } from "./open.ts";

export function SettingsButton(): ReactNode {
  return <IconButton icon="settings" label={useNoticeMessages().settings} onClick={openSettings} />;
}
