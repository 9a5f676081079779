import { historySources, permissionModes, toProblem } from "@wavedeck/protocol";
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../system/version.ts";
import { exit, FAILED, USAGE } from "./exit.ts";
import { addSettingsCommands } from "./settings-commands.ts";

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 65535.");
}

function addHost(text: string, hosts: string[] = []): string[] {
  if (/^[\w.:[\]-]+$/.test(text) && URL.canParse(`https://${text}`)) return [...hosts, text];
  throw new InvalidArgumentError("It must be a name such as dev.example.com, with a port unless that is 443.");
}

function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number above zero.");
}

const program = new Command("wavedeck")
  .description("A coding agent that runs on your own model.")
  .version(version)
  .showHelpAfterError("Run `wavedeck --help` for the commands and their options.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE))
  .addHelpText("after", "\nExit codes: 0 done, 1 failed, 2 wrong usage, 128 + N ended by signal N.");

program
  .command("serve", { isDefault: true })
  .description("serve the interface on this machine and open it (the default command)")
  .argument("[dir]", "the folder to work in")
  .option("--port <number>", "the port, or 0 for any free one (default: 7317 if it is free)", parsePort)
  .option("--allow-host <name>", "also answer your HTTPS proxy at this name (repeatable)", addHost)
  .option("--no-open", "print the address without opening a browser")
  .action(async (dir, options) => (await import("./serve.ts")).serve(dir, options));

program
  .command("run")
  .description("run one turn with no interface, refusing whatever would prompt")
  .argument("<prompt>", 'the message, or "-" to read it from standard input')
  .addOption(new Option("--continue", "continue the latest session of the folder").conflicts("resume"))
  .option("--resume <id>", "continue the session with this id")
  .option("--model <name>", "the model for this turn")
  .option("--provider <id>", "the provider for this turn, where several are connected")
  .addOption(
    new Option("--agent <name>", "let this installed agent run the session, such as gemini").conflicts("provider"),
  )
  .addOption(new Option("--permission-mode <mode>", "what may run unasked").choices(permissionModes))
  .addOption(
    new Option("--worktree", "work in a new git worktree, on a branch of its own").conflicts(["continue", "resume"]),
  )
  .option("--host <host>", "run on this SSH host or wsl:NAME, with its settings; needs --cwd or --resume")
  .option("--cwd <dir>", "the folder to work in (default: the current one)")
  .option("--json", "print one object with sessionId, cwd, text and usage")
  .addOption(new Option("--live").hideHelp())
  .action(async (prompt, { host, ...options }, command: Command) => {
    if (host === undefined) return (await import("./run.ts")).run(prompt, options);
    if (!options.cwd && !options.resume) command.error("error: --host needs --cwd, a folder on that host, or --resume");
    return (await import("./run-on-host.ts")).runOnHost(prompt, host, options);
  });

const history = program.command("history").description("find, read and resume the conversations of any agent CLI");
for (const [name, argument, description] of [
  ["list", "", "list every conversation, newest first"],
  ["search", "<text>", "find text in what the user and the assistant said"],
  ["show", "<id>", "print a conversation; the start of its id is enough"],
  ["resume", "<id>", "go on with a conversation in the CLI that wrote it"],
] as const) {
  const command = history
    .command(`${name} ${argument}`)
    .description(description)
    .addOption(new Option("--source <name>", "look at this program's history only").choices(historySources))
    .option("--json", name === "resume" ? "print the folder and the command, and start nothing" : "print JSON")
    .action(async () => (await import("./history.ts"))[name](command.opts(), command.args[0] ?? ""));
  if (name !== "resume")
    command.option("--limit <count>", `only the newest ${name === "show" ? "rows" : "ones"}`, parseCount);
}

addSettingsCommands(program);

program
  .command("stdio")
  .description("speak JSON-RPC on standard input and output, for IDE hosts")
  .action(async () => (await import("./stdio.ts")).stdio());

program
  .command("acp")
  .description("speak the Agent Client Protocol on standard input and output, for editors")
  .action(async () => (await import("./acp.ts")).acp());

program.command("host-daemon", { hidden: true }).action(async () => (await import("./daemon.ts")).daemon());
program.command("history-worker", { hidden: true }).action(async () => void (await import("../history/worker.ts")));

program
  .command("doctor")
  .description("check the set-up, and send one tiny request to the model")
  .action(async () => (await import("./doctor.ts")).doctor());

program.parseAsync().catch((error) => {
  console.error(`wavedeck: ${toProblem(error).message}`);
  return exit(FAILED);
});
