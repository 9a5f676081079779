import type { Step } from "../scripted-model.ts";
import type { Dice } from "./trial.ts";

/** A model that reads, writes and runs things for a few steps, and then says "Done." */
export function busyModel(dice: Dice): Step {
  return () => {
    const name = `file-${dice.below(20)}.txt`;
    const calls = [
      { name: "Read", input: { file_path: name } },
      { name: "Write", input: { file_path: name, content: "line\n".repeat(dice.below(200)) } },
      { name: "Bash", input: { command: `seq ${dice.below(500)} | tee ${name}` } },
      { name: "Grep", input: { pattern: "line" } },
    ];
    if (dice.below(2) === 0) return { reasoning: "So. ".repeat(dice.below(50)), text: ["Do", "ne."] };
    return { text: "Next. ", calls: Array.from({ length: 1 + dice.below(3) }, () => dice.pick(calls)) };
  };
}
