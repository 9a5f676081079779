import { lazyView } from "../navigation/lazy.tsx";

export const AgentList = lazyView(async () => (await import("./AgentList.tsx")).AgentList);
export const AgentControls = lazyView(async () => (await import("./InChat.tsx")).AgentControls);
export const AgentNotice = lazyView(async () => (await import("./InChat.tsx")).AgentNotice);
