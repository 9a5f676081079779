// The other ways in: the library, and ACP in both directions.
import { join } from "node:path";
import { AcpEditor } from "../acp-editor.ts";
import { builtAgent, finished, repositoryRoot } from "../harness.ts";
import { Watcher } from "../watcher.ts";
import { bareAgent } from "./floors.ts";
import { medians, type Suite, timed } from "./measure.ts";
import { measured, type Row } from "./report.ts";

const ANSWER = "The scripted answer.";

const LIBRARY_TURN = `const agent = await (await import(process.argv[1])).Agent.create();
  console.log((await agent.sendMessage("Hello")).text);
  await agent.destroy();`;

export const library: Suite = async ({ box, model }) => {
  model.otherwise(ANSWER);
  const args = ["--input-type=module", "-e", LIBRARY_TURN, join(repositoryRoot, "dist/index.js")];
  const { ours, bare } = await medians({
    ours: () =>
      timed(async () => {
        const { stdout, stderr } = await finished(box.spawn(process.execPath, args));
        if (!stdout.includes(ANSWER)) throw new Error(`The turn failed: ${stdout}${stderr}`);
      }),
    bare: () =>
      timed(async () => {
        const agent = bareAgent(box);
        await agent.turn("Hello");
        await agent.kill();
      }),
  });
  const work = "The library: import, `Agent.create` and one turn, whole process";
  return [{ work, unit: "ms", ours, floor: measured("bare agent", bare), goal: 2 * bare }];
};

export const acp: Suite = async ({ box, model }) => {
  model.otherwise(ANSWER);
  const env = { WAVE_BASE_URL: model.url, WAVE_MODEL: "scripted-1", HOME: join(box.root, "hosted") };
  box.writeSettings({ agents: { self: { command: process.execPath, args: [builtAgent, "acp"], env } } });
  const edit = async (): Promise<() => Promise<unknown>> => {
    const editor = new AcpEditor(box);
    const sessionId = await editor.start();
    return () => editor.say(sessionId, "Hello");
  };
  const { client } = box.stdio();
  const host = async (): Promise<() => Promise<unknown>> => {
    const chat = await Watcher.create(client, {
      cwd: box.project,
      model: { provider: "agent:self", model: "default" },
    });
    return async () => {
      await chat.turn("Hello");
      if (!chat.items.some((item) => item.type === "text" && item.text === ANSWER))
        throw new Error("The hosted turn failed.");
    };
  };
  const first = await medians(
    {
      bare: () => timed(() => bareAgent(box).turn("Hello")),
      served: () => timed(async () => (await edit())()),
      hosted: () => timed(async () => (await host())()),
    },
    5,
  );
  const [served, hosted, own] = [await edit(), await host(), await Watcher.create(client, { cwd: box.project })];
  let arrived = 0;
  model.otherwise(() => {
    arrived = performance.now();
    return ANSWER;
  });
  const toRequest = (turn: () => Promise<unknown>) => async (): Promise<number> => {
    const start = performance.now();
    await turn();
    return arrived - start;
  };
  const later = await medians({
    served: toRequest(served),
    hosted: toRequest(hosted),
    own: toRequest(() => own.turn("Hello")),
  });
  const row = (work: string, ours: number, name: string, floor: number, slack = 0): Row => ({
    work,
    unit: "ms",
    ours,
    floor: measured(name, floor),
    goal: Math.max(2 * floor, slack),
  });
  return [
    row("`wavedeck acp`: spawn to the end of the first turn", first.served, "bare agent", first.bare),
    row("`wavedeck acp`: a later message to request", later.served, "our own protocol", later.own, 10),
    row("A hosted agent: new session to the end of the first turn", first.hosted, "that agent alone", first.served),
    row("A hosted agent: a later message to request", later.hosted, "that agent alone", later.served, 50),
  ];
};
