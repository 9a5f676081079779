import type { ReactNode } from "react";
import { PluginsTab } from "../plugins/PluginsTab.tsx";
import type { Section } from "../settings/open.ts";
import type { SectionProps } from "../settings/view.ts";
import type { IconName } from "../ui/Icon.tsx";
import { HooksTab } from "./HooksTab.tsx";
import { SkillsTab, SubagentsTab } from "./MarkdownTabs.tsx";
import { MemoryTab } from "./MemoryTab.tsx";
import { ServersTab } from "./ServersTab.tsx";

export type Tab = [IconName, (props: SectionProps) => ReactNode];

/** Each is shown for the host and the folder of the chat that the user came from: `settings.host`, `settings.cwd`. */
export const extensionTabs = {
  skills: ["skill", SkillsTab],
  agents: ["subagent", SubagentsTab],
  mcp: ["terminal", ServersTab],
  plugins: ["tool", PluginsTab],
  hooks: ["run", HooksTab],
  memory: ["plan", MemoryTab],
} satisfies Partial<Record<Section, Tab>>;
