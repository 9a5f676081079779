import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { Child } from "./child.ts";
import { LastWords } from "./last-words.ts";
import { findProgram } from "./programs.ts";

export interface Program {
  /** A name on the PATH, or a full path. */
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

  constructor({ command, args, cwd, env }: Program, mask = (text: string): string => text) {
    if (!existsSync(cwd)) throw new Error(`Its folder ${cwd} does not exist.`);
    const notFound = `The program ${command} was not found.`;
    const program = isAbsolute(command) ? command : findProgram(command, env.PATH);
    if (!program) throw new Error(notFound);
    super(program, args, { cwd, env });
    const complaints = new LastWords(LAST_WORDS);
    this.stdin.on("error", () => {});
    this.stderr.setEncoding("utf8").on("data", (text: string) => complaints.add(text));
    this.ending = this.ended.then((how) => {
      void this.kill();
      if (how.endsWith("ENOENT")) return notFound;
      return `It ${how}.\n${complaints.quote(mask)}`.trim();
    });
  }
}
