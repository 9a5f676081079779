import { gitIn, repositoryIn } from "../repository.ts";
import { Watcher } from "../watcher.ts";
import { medians, type Suite, timed, toolStep } from "./measure.ts";
import { figure, measured } from "./report.ts";
import { markdown } from "./stream.ts";

export const checkpoints: Suite = async ({ box, model, size }) => {
  const contents = Array.from({ length: size }, (_, n) => [
    `p${n % 50}/m${n % 2500}/f${n}.md`,
    `${n}\n${markdown(1000)}`,
  ]);
  const git = gitIn(box);
  box.write(Object.fromEntries(contents));
  const committing = await timed(async () => repositoryIn(box, {}));
  const { client } = box.stdio();
  const chat = await Watcher.create(client, { cwd: box.project, mode: "bypassPermissions" });
  await (await Watcher.create(client, { cwd: box.home })).turn("Load the agent's code");

  const step = (command: string): Promise<number> => toolStep(model, chat, "Bash", { command });
  const sent = Date.now();
  const first = await step("echo 0 >> p0/m0/f0.md");
  const delay = (model.requests.at(-2)?.at ?? 0) - sent;
  const { changing, reading, status } = await medians({
    changing: () => step("echo 1 >> p0/m0/f0.md"),
    reading: () => step("echo 1"),
    status: () => timed(async () => git("status", "--porcelain")),
  });
  const files = `${figure(size)} files`;
  return [
    { work: `${files}: first message to request`, unit: "ms", ours: delay, goal: 100 },
    {
      work: `${files}: the first checkpoint`,
      unit: "ms",
      ours: first,
      floor: measured("git add and commit", committing),
      goal: 2 * committing,
    },
    // A command that writes has one before it and one after.
    {
      work: `${files}: a later checkpoint`,
      unit: "ms",
      ours: (changing - reading) / 2,
      floor: measured("git status", status),
      goal: 2 * status,
    },
  ];
};
