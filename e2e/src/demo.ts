import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import open from "open";
import { Sandbox } from "./harness.ts";
import { repositoryIn } from "./repository.ts";
import { fixTheSample, sampleProject } from "./sample.ts";
import { startScriptedModel } from "./scripted-model.ts";

async function* atReadingPace(text = ""): AsyncGenerator<string> {
  for (const word of text.match(/\S+\s*/g) ?? []) yield await sleep(30, word);
}

const model = await startScriptedModel({ models: ["scripted"] });
model.otherwise((request) => {
  const step = fixTheSample(request);
  return { ...step, text: step.text && atReadingPace(step.text) };
});

const box = new Sandbox();
repositoryIn(box, sampleProject);

const setup = box.stdio();
const provider = { id: "scripted", name: "Scripted demo", api: "openai-chat", baseURL: model.url } as const;
await setup.client.request("provider/save", { provider, models: [], model: "scripted" });
await setup.client.request("draft/set", { key: "new", prompt: { text: "Fix the failing test" } });
await setup.kill();

const { url, process: agent } = await box.serve({ folder: box.project });
console.log(
  `${url}\nThe model is scripted; everything else is real, in a scratch folder. Ctrl+C stops and removes it.`,
);
if (!process.argv.includes("--no-open")) await open(url);

await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM"), once(agent, "exit")]);
await box.dispose();
await model.close();
