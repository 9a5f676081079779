import type { Command } from "commander";

export function addSettingsCommands(program: Command): void {
  const config = program.command("config").description("show or change settings");
  config
    .command("get", { isDefault: true })
    .description("print the values that count in this folder, each with its layer")
    .argument("[key]", "a dotted key, or the start of one")
    .option("--json", "print one object with a value and a layer for each key")
    .action(async (key, options) => (await import("./config.ts")).get(key, options));
  config
    .command("set")
    .description("change a value in the user's settings, or add one to a list")
    .argument("<key>", "a dotted key, such as env.WAVE_SERVER_URL")
    .argument("<value>", "text, or JSON where the key takes no text")
    .action(async (key, value) => (await import("./config.ts")).set(key, value));
  config
    .command("unset")
    .description("take a value out of the user's settings")
    .argument("<key>", "a dotted key")
    .action(async (key) => (await import("./config.ts")).unset(key));
  config
    .command("schema")
    .description("print the JSON Schema of settings.json, for editors")
    .action(async () => (await import("./config.ts")).schema());

  program
    .command("trust")
    .description("let a folder's own settings apply as they are now")
    .argument("[dir]", "the folder (default: the current one)")
    .option("--revoke", "take the trust back")
    .action(async (dir, options) => (await import("./trust.ts")).trust(dir, options));

  program
    .command("login")
    .description("log in at your organisation's server")
    .option("--no-open", "print the address without opening a browser")
    .action(async (options) => (await import("./login.ts")).login(options));
  program
    .command("logout")
    .description("forget that login and its managed settings")
    .action(async () => (await import("./login.ts")).logout());
}
