import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ToolOutcome } from "@wavedeck/protocol";
import { ProcessTree } from "../../system/process-tree.ts";
import { clipLine } from "../clip.ts";
import type { ToolContext } from "../tool.ts";
import { Output } from "./output.ts";

export type CommandContext = Pick<ToolContext, "cwd" | "env" | "secrets" | "workbench">;

export interface Ending {
  outcome: ToolOutcome;
  /** Completes "The command …". */
  summary: string;
  exitCode?: number;
}

/** With no terminal, pagers and most prompts stand down by themselves. Git would still open an editor, or ask. */
const UNATTENDED = { GIT_EDITOR: "true", GIT_TERMINAL_PROMPT: "0" };

const LABEL_LENGTH = 100;

function endingOf(exitCode: number | undefined): Ending {
  if (exitCode === undefined) return { outcome: "failed", summary: "was ended by a signal" };
  return { outcome: exitCode === 0 ? "done" : "failed", summary: `exited with code ${exitCode}`, exitCode };
}

/** One run of a command line: its processes, its output and how it ended. */
export class Command {
  /** Random, so that an id from before a restart names no other job and no other output file. */
  readonly id = randomBytes(4).toString("hex");
  /** The command line with its keys hidden. */
  readonly line: string;
  /** The same, short and on one line. */
  readonly label: string;
  readonly output: Output;
  readonly tree: ProcessTree;
  readonly ended: Promise<Ending>;
  ending?: Ending;
  private stoppedAs?: Ending;

  constructor(line: string, { cwd, env, secrets, workbench }: CommandContext, onText?: (text: string) => void) {
    if (!existsSync(cwd)) throw new Error(`The working folder ${cwd} no longer exists.`);
    this.line = secrets.mask(line);
    this.label = clipLine(this.line.replace(/\s+/g, " "), LABEL_LENGTH);
    this.output = new Output(join(workbench.outputFolder, `${this.id}.log`), secrets, onText);
    this.tree = new ProcessTree(line, cwd, { ...env, ...workbench.variables, ...UNATTENDED }, (text) =>
      this.output.push(text),
    );
    this.ended = this.tree.ended
      .then(endingOf, (error: Error): Ending => ({ outcome: "failed", summary: `could not start: ${error.message}` }))
      .then((ending) => {
        this.output.end();
        this.ending = this.stoppedAs ?? ending;
        return this.ending;
      });
  }

  /** Also ends what a finished command has left running. */
  async stop(as: Ending = { outcome: "interrupted", summary: "was stopped" }): Promise<void> {
    this.stoppedAs ??= as;
    await Promise.all([this.tree.kill(), this.ended]);
  }
}
