import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { Child } from "./child.ts";

export interface Program {
  command: string;
  args: string[];
  cwd: string;
  env: Readonly<NodeJS.ProcessEnv>;
}

const LAST_WORDS = 1000;

/** A server's program, which can explain its end and leaves no process behind. */
export class ServerProcess extends Child {
  /** A sentence on how it ended, with the last that it wrote to stderr. */
  readonly ending: Promise<string>;

  /** `mask` sees stderr before it is cut, which could halve a key. */
  constructor({ command, args, cwd, env }: Program, mask = (text: string): string => text) {
    if (!existsSync(cwd)) throw new Error(`Its folder ${cwd} does not exist.`);
    super(command, args, { cwd, env });
    let complaints = "";
    this.stdin.on("error", () => {});
    this.stderr.setEncoding("utf8").on("data", (text: string) => {
      complaints = (complaints + text).slice(-8 * LAST_WORDS);
    });
    this.ending = this.ended.then((how) => {
      void this.kill();
      if (how.endsWith("ENOENT")) return `The program ${command} was not found.`;
      return `It ${how}.\n${mask(stripVTControlCharacters(complaints)).trim().slice(-LAST_WORDS)}`.trim();
    });
  }
}
