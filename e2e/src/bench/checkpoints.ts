import { repositoryIn } from "../repository.ts";
import type { Step } from "../scripted-model.ts";
import { Watcher } from "../watcher.ts";
import { figure, medians, type Suite, timed } from "./measure.ts";
import { markdown } from "./stream.ts";

const FILES = 50_000;

export const checkpoints: Suite = async ({ box, model }) => {
  const files = Array.from({ length: FILES }, (_, n) => [
    `p${n % 50}/m${n % 2500}/f${n}.md`,
    `${n}\n${markdown(1000)}`,
  ]);
  const git = repositoryIn(box, Object.fromEntries(files));
  const { client } = box.stdio();
  const chat = await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions" });
  await (await Watcher.create(client, { cwd: box.home })).turn("Load the agent's code");

  /** From the reply that calls the command to the request that carries its result. */
  const step = async (command: string): Promise<number> => {
    model.script({ calls: [{ name: "Bash", input: { command } }] } satisfies Step);
    await chat.turn("Go");
    const [before, after] = model.requests.slice(-2);
    return (after?.at ?? 0) - (before?.at ?? 0);
  };
  const sent = Date.now();
  const first = await step("echo 0 >> p0/m0/f0.md");
  const delay = (model.requests.at(-2)?.at ?? 0) - sent;
  const { changing, reading, status } = await medians({
    changing: () => step("echo 1 >> p0/m0/f0.md"),
    reading: () => step("echo 1"),
    status: () => timed(async () => git("status", "--porcelain")),
  });
  return [
    {
      work: "50,000 files: first message to request",
      unit: "ms",
      ours: delay,
      goal: 100,
      beside: `the first checkpoint, meanwhile, ${figure(first)}`,
    },
    // A command that writes has one before it and one after.
    {
      work: "50,000 files: a later checkpoint",
      unit: "ms",
      ours: (changing - reading) / 2,
      goal: 2 * status,
      beside: `git status ${figure(status)}`,
    },
  ];
};
