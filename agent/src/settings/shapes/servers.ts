import * as z from "zod/mini";

const Text = z.string().check(z.regex(/^[^\0]*$/, "expected text with no NUL character"));
const Filled = Text.check(z.trim(), z.minLength(1));
/** People write ports and switches without quotes. */
const Word = z.pipe(z.union([Text, z.number(), z.boolean()], "expected a string"), z.transform(String));
const Words = z.record(z.string(), Word);
/** Longer ones overflow a timer, which then fires at once. */
const Milliseconds = z.int().check(z.positive(), z.lte(2 ** 31 - 1));

const program = { args: z.optional(z.array(Word)), env: z.optional(Words) };

export const McpServer = z
  .object({
    type: z.optional(z.enum(["stdio", "http", "streamable-http", "sse"])),
    command: z.optional(Filled),
    ...program,
    cwd: z.optional(Text),
    url: z.optional(Filled),
    headers: z.optional(Words),
    oauth: z.optional(
      z.partial(
        z.object({
          clientId: Filled,
          clientSecret: Filled,
          callbackPort: z.int().check(z.positive(), z.lte(65535)),
          scopes: z.union([Text, z.array(Text)]),
        }),
      ),
    ),
    /** For one call. */
    timeout: z.optional(z.union([z.literal(0), Milliseconds], "expected a number of milliseconds")),
    disabled: z.optional(z.boolean()),
  })
  .check(
    z.refine(
      ({ type, command, url }) => (type ? (type === "stdio" ? command : url) : (command ?? url)) !== undefined,
      'expected a "command" for the type stdio, or a "url" for http and sse',
    ),
  );
export type McpServer = z.infer<typeof McpServer>;

export const LspServer = z.object({
  command: Filled,
  ...program,
  extensionToLanguage: z.record(z.string(), Filled),
  initializationOptions: z.optional(z.unknown()),
  settings: z.optional(z.unknown()),
  workspaceFolder: z.optional(Text),
  startupTimeout: z.optional(Milliseconds),
  shutdownTimeout: z.optional(Milliseconds),
  diagnosticsTimeout: z.optional(Milliseconds),
  restartOnCrash: z.optional(z.boolean()),
  maxRestarts: z.optional(z.int().check(z.gte(0))),
});
export type LspServer = z.infer<typeof LspServer>;
