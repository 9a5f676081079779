import { join } from "node:path";
import { finished } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { bareAgent } from "./floors.ts";
import { medians, quantile, residentMiB, type Suite, toolStep } from "./measure.ts";
import { figure, measured, type Row } from "./report.ts";
import { sourceText } from "./source.ts";

/** Node reads the command's output as text and writes it to a file. */
const KEEP_OUTPUT = `require("node:child_process").spawn("bash", ["-c", process.argv[1]]).stdout.setEncoding("utf8")
  .pipe(require("node:fs").createWriteStream(process.env.HOME + "/output"))
  .on("close", () => console.log(performance.now() - performance.nodeTiming.bootstrapComplete, process.memoryUsage.rss() / 2 ** 20))`;

/** `size` MB of a build's log, some of it coloured. */
export const largeOutput: Suite = async ({ box, model, size }) => {
  box.writeSettings({ maxInputTokens: 10_000_000 });
  box.write({ log: sourceText(1e6).replaceAll("export", "\x1b[32mexport\x1b[0m").slice(0, 1e6) });
  const command = `cat ${"log ".repeat(size)}`;
  const agent = box.stdio({ WAVE_API_KEY: "a-key-that-the-output-is-searched-for" });
  const chat = await Watcher.create(agent.client, { cwd: box.project, mode: "bypassPermissions" });
  let bareMiB = 0;
  const { ours, bare } = await medians(
    {
      ours: () => toolStep(model, chat, "Bash", { command }),
      async bare() {
        const { stdout } = await finished(box.spawn(process.execPath, ["-e", KEEP_OUTPUT, command]));
        const [ms = Number.NaN, MiB = Number.NaN] = stdout.split(" ").map(Number);
        bareMiB = MiB;
        return ms;
      },
    },
    3,
  );
  const work = `${size} MB of command output`;
  return [
    { work, unit: "ms", ours, floor: measured("Node's pipe to a file", bare), goal: 2 * bare },
    {
      work: `${work}: memory`,
      unit: "MiB",
      ours: residentMiB(agent),
      floor: measured("the same", bareMiB),
      goal: 2 * bareMiB,
    },
  ];
};

const SAMPLE = 25;

/** Each step reads another file of 1 kB. Its time runs from one request to the next, so the server's share is in both figures. */
export const longTurn: Suite = async ({ box, model, size }) => {
  box.writeSettings({ maxInputTokens: 10_000_000 });
  const paths = Array.from({ length: size }, (_, step) => join(box.project, `${step}.ts`));
  box.write(Object.fromEntries(paths.map((_, step) => [`${step}.ts`, sourceText(1000, step * 5)])));
  const steps = async (turn: () => Promise<void>): Promise<{ early: number; late: number }> => {
    const times: number[] = [];
    for (const file_path of paths)
      model.script(() => {
        times.push(performance.now());
        // Keeping every request would make the server slower at each step.
        model.requests.length = 0;
        return { calls: [{ name: "Read", input: { file_path } }] };
      });
    await turn();
    if (times.length !== size) throw new Error(`The turn ended after ${times.length} steps.`);
    const gaps = times.slice(1).map((time, step) => time - (times[step] ?? 0));
    return { early: quantile(gaps.slice(0, SAMPLE), 0.5), late: quantile(gaps.slice(-SAMPLE), 0.5) };
  };
  const [agent, bare] = [box.stdio(), bareAgent(box)];
  const chat = await Watcher.create(agent.client, { cwd: box.project });
  const floor = await steps(() => bare.turn("Read them all"));
  const ours = await steps(() => chat.turn("Read them all"));
  const row = (work: string, unit: string, value: number, least: number): Row => ({
    work: `A turn of ${figure(size)} steps: ${work}`,
    unit,
    ours: value,
    floor: measured("bare agent", least),
    goal: 2 * least,
  });
  return [
    row("an early step", "ms", ours.early, floor.early),
    row("a late step", "ms", ours.late, floor.late),
    row("memory", "MiB", residentMiB(agent), residentMiB(bare)),
  ];
};
