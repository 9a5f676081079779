// Makes one tool call in a process of its own, for tests that kill or limit that process.
import { Secrets } from "../../src/system/secrets.ts";
import { builtInTools as tools } from "../../src/tools/index.ts";
import { Workbench } from "../../src/tools/workbench.ts";

const { name, input, cwd, outputFolder } = JSON.parse(process.argv[2]);
const context = {
  cwd,
  env: process.env,
  signal: new AbortController().signal,
  secrets: new Secrets([]),
  workbench: new Workbench({ outputFolder, onJobs() {} }),
  mayRead: async () => true,
  progress() {},
};
const prepared = await tools.find((tool) => tool.name === name).prepare(input, context);
console.log((await prepared.run().catch((error) => ({ text: error.message }))).text);
