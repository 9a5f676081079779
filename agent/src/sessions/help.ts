import { loadCatalog } from "../extensions/markdown/catalog.ts";
import type { Session } from "./session.ts";

export interface Offer {
  name: string;
  description: string;
  hint?: string;
}

const BUILT_IN: Offer[] = [
  { name: "compact", description: "Summarise the conversation to free context", hint: "[what to keep]" },
  { name: "clear", description: "Start over with an empty context" },
  { name: "model", description: "Change this session's model", hint: "<name>" },
  { name: "rename", description: "Give this session a title", hint: "<title>" },
  { name: "reload-plugins", description: "Apply changes to plugins in this session" },
  { name: "help", description: "List the commands" },
];

/** The commands that work with no interface of ours. */
export async function offeredCommands(session: Session): Promise<Offer[]> {
  await session.pluginLoader.ready;
  const { skills } = await loadCatalog(session.cwd, session.plugins);
  const { secrets } = session.settings;
  const own = skills.flatMap(({ name, description, argumentHint: hint, forUser }) =>
    forUser ? { name, description: secrets.mask(description), hint } : [],
  );
  return [...BUILT_IN, ...own];
}

export const asksForHelp = (text: string): boolean => /^\s*\/help\s*$/i.test(text);

export async function helpText(session: Session): Promise<string> {
  const line = ({ name, hint, description }: Offer): string =>
    `- \`/${name}${hint ? ` ${hint}` : ""}\`: ${description}`;
  return (await offeredCommands(session)).map(line).join("\n");
}
