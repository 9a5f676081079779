import { test } from "vitest";
import { scenarios } from "../src/stress/scenarios.ts";
import { runScenario } from "../src/stress/trial.ts";

test.for(Object.keys(scenarios))("the short form of %s", async (name, { skip }) => {
  const outcome = await runScenario(scenarios[name], process.env.SEED ?? "2027", false);
  skip(outcome.startsWith("skipped"), outcome);
});
