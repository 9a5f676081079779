import { permissionModes, toProblem } from "@wavedeck/protocol";
import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../system/version.ts";
import { exit, FAILED, USAGE } from "./exit.ts";

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 65535.");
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
  .addOption(new Option("--permission-mode <mode>", "what may run unasked").choices(permissionModes))
  .option("--cwd <dir>", "the folder to work in (default: the current one)")
  .option("--json", "print one object with sessionId, cwd, text and usage")
  .action(async (prompt, options) => (await import("./run.ts")).run(prompt, options));

program
  .command("stdio")
  .description("speak JSON-RPC on standard input and output, for IDE hosts")
  .action(async () => (await import("./stdio.ts")).stdio());

program
  .command("doctor")
  .description("check the set-up, and send one tiny request to the model")
  .action(async () => (await import("./doctor.ts")).doctor());

program.parseAsync().catch((error) => {
  console.error(`wavedeck: ${toProblem(error).message}`);
  return exit(FAILED);
});
