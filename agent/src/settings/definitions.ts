import { Mode } from "@wavedeck/protocol";
import * as z from "zod/mini";
import { AgentSetting } from "./shapes/agents.ts";
import { HookGroup } from "./shapes/hooks.ts";
import { Marketplace } from "./shapes/marketplaces.ts";
import { LspServer, McpServer } from "./shapes/servers.ts";

export interface Definition {
  /** For a list, the shape of one element. */
  schema: z.ZodMiniType;
  about: string;
  /** The elements of all layers add up. */
  list?: true;
  /** It runs, allows or redirects something, so a folder's value waits for trust. */
  power?: true | ((value: unknown) => boolean);
}

export const Count = z.int().check(z.positive());
export const Address = z.string().check(
  z.trim(),
  z.regex(/^https?:\/\//i, { error: "expected an address that starts with http:// or https://", abort: true }),
  z.refine((text) => URL.canParse(text), "expected a web address"),
);
const Text = z.string().check(z.trim());
const Fields = z.record(z.string(), z.unknown());

const asText = (schema: z.ZodMiniType): z.ZodMiniType<string> => z.pipe(schema, z.transform(String));
const Variable = asText(
  z.union(
    [z.string().check(z.regex(/^[^\0]*$/, "a variable cannot hold a NUL character")), z.number(), z.boolean()],
    "expected a string, number or boolean",
  ),
);
const WHOLE = "expected a positive whole number";
const Digits = asText(z.union([Text.check(z.regex(/^[1-9]\d{0,14}$/, WHOLE)), Count], WHOLE));

const power = true;
const list = true;

/** Every key of a settings file. A star is a name of the user's choice, and the first key that fits counts. */
export const definitions = {
  $schema: { schema: Text, about: "Where editors find this schema." },
  language: { schema: Text, about: "The language of replies, as any text. The default follows the system." },
  provider: { schema: Text, about: "The id of the connected provider that serves the model.", power },
  model: { schema: Text, about: "The model of every session in which none was picked." },
  agent: { schema: Text, about: "The installed agent that runs sessions in place of that model.", power },
  "agents.*": { schema: AgentSetting, about: "A program that speaks the Agent Client Protocol.", power },
  fastModel: { schema: Text, about: "The model for light work. The default is the main model." },
  maxInputTokens: { schema: Count, about: "The context limit of models that have none of their own." },
  "models.*.maxInputTokens": { schema: Count, about: "This model's context limit." },
  "models.*.options": { schema: Fields, about: "Fields for the request body. Null removes a field.", power },
  "models.*.disableThinkingOptions": {
    schema: Fields,
    about: "More fields for the request body while this is the fast model.",
    power,
  },
  "models.*.capabilities.vision": { schema: z.boolean(), about: "Whether the model takes images." },
  "models.*.capabilities.promptCaching": { schema: z.boolean(), about: "Mark cache points in chat completions." },
  "permissions.permissionMode": { schema: Mode, about: "What may run unasked, unless a session picks a mode.", power },
  "permissions.allow": { schema: Text, about: "Calls that need no prompt, such as Bash(npm test *).", list, power },
  "permissions.deny": { schema: Text, about: "Calls that are refused in every mode, such as Read(.env).", list },
  "permissions.additionalDirectories": {
    schema: Text,
    about: "More folders that count as the session's.",
    list,
    power,
  },
  autoMemoryEnabled: { schema: z.boolean(), about: "Keep notes about a project between sessions.", power: Boolean },
  autoMemoryFrequency: { schema: Count, about: "The number of turns between two updates of those notes." },
  "worktree.baseRef": { schema: z.enum(["fresh", "head"]), about: "Start worktrees at the remote's default or HEAD." },
  "worktree.setup": { schema: Text, about: "A command to run in a new worktree before its first turn.", power },
  "hooks.*": { schema: HookGroup, about: "Commands to run on this event.", list, power },
  disableAllHooks: { schema: z.boolean(), about: "Run no hooks but the organisation's.", power },
  "mcpServers.*": { schema: McpServer, about: "An MCP server whose tools the model can call.", power },
  disabledMcpServers: { schema: Text, about: "MCP servers that do not start, by name.", list },
  disabledMcpjsonServers: { schema: Text, about: "The same, only for the servers that the project declares.", list },
  "lspServers.*": { schema: LspServer, about: "The language server for this language.", power },
  "enabledPlugins.*": { schema: z.boolean(), about: "Whether the plugin name@marketplace is on.", power },
  "pluginConfigs.*.options": { schema: Fields, about: "Values for the options that the plugin declares.", power },
  "marketplaces.*": { schema: Marketplace, about: "Where plugins come from.", power },
  "env.WAVE_SERVER_URL": { schema: Address, about: "The organisation's server. Only in the user's file.", power },
  "env.WAVE_MAX_INPUT_TOKENS": { schema: Digits, about: "The same as maxInputTokens.", power },
  "env.WAVE_MAX_OUTPUT_TOKENS": { schema: Digits, about: "The limit for one reply.", power },
  "env.WAVE_AUTO_MEMORY_FREQUENCY": { schema: Digits, about: "The same as autoMemoryFrequency.", power },
  "env.*": { schema: Variable, about: "A variable for the session and its commands.", power },
} satisfies Record<string, Definition>;

export type Pattern = keyof typeof definitions;
export type ValueOf<P extends Pattern> = z.infer<(typeof definitions)[P]["schema"]>;

/** Other spellings of a key. */
export const aliases: Record<string, Pattern> = { "permissions.defaultMode": "permissions.permissionMode" };

export const definitionOf = (pattern: Pattern): Definition => definitions[pattern];
