import type { Env } from "../../settings/types.ts";
import type { Skill, Subagent } from "./definitions.ts";

const origin = { source: "builtIn", dialect: "wave", path: "", hooks: {} } as const;
const subagent = { ...origin, kind: "agent", disallowedTools: [], skills: [] } satisfies Partial<Subagent>;
const READING = ["Read", "Grep", "Glob", "Bash", "WebFetch", "LSP"];

const vision: Subagent = {
  ...subagent,
  name: "vision",
  description: "Looks at images that you cannot see. Give it their paths and your question.",
  tools: ["Read"],
  model: "visionModel",
  body: "You look at images for an agent that cannot see them. Read each one, then answer the question. Copy text, numbers and error messages exactly, describe the layout where it matters, and say what is illegible.",
};

export const builtIn = (env: Env): (Skill | Subagent)[] => [...always, ...(env.WAVE_VISION_MODEL ? [vision] : [])];

const always: (Skill | Subagent)[] = [
  {
    ...subagent,
    name: "Explore",
    description: "Searches and reads code to answer a question. Fast, changes nothing.",
    tools: READING,
    mode: "plan",
    model: "fastModel",
    body: "You find things in a code base. Search widely and in parallel, try other spellings, then read only what answers the question. Change nothing. Report what you found as path:line with a sentence each, and what you looked for in vain.",
  },
  {
    ...subagent,
    name: "Plan",
    description: "Studies the code and designs a change. Changes nothing.",
    tools: READING,
    mode: "plan",
    body: "You design a change to a code base without making it. Read the code that it touches, its callers and its tests, and follow the conventions there. Report the steps in order with the files that each changes, how to check the result, the risks, and why you chose this way.",
  },
  {
    ...subagent,
    name: "general-purpose",
    description: "Carries out a task of several steps, with all tools.",
    body: "You carry out one task in a code base. Look before you change, follow the conventions there, make the smallest change that does it properly, and run the narrowest check that would show a mistake. Report what you changed, what you ran, and what is unfinished.",
  },
  {
    ...subagent,
    name: "Bash",
    description: "Runs commands with long output.",
    tools: ["Bash"],
    body: "You run shell commands for one task. Check what a command will do before you run it, and stop at a failure that you cannot explain. Report what you ran, whether it succeeded, and the few lines of output that matter, word for word.",
  },
  {
    ...origin,
    kind: "command",
    name: "init",
    description: "Write the project's AGENTS.md",
    commands: [],
    paths: [],
    argumentNames: [],
    allowedTools: [],
    forUser: true,
    forModel: false,
    body: `Study this project and write AGENTS.md at its top, for a coding agent that has never seen it. If AGENTS.md exists, improve it and keep what is still true. If there is only a CLAUDE.md, improve that instead.

Read the README, the build files, the CI configuration and any rules for other assistants. Then cover:
- the commands that build, lint and test, with the one for a single test;
- how the parts fit together, where that takes several files to see;
- conventions and traps that the code does not make plain.

State only what you found. Leave out general advice and lists of files, and stay under 100 lines.`,
  },
];
