import { defineConfig } from "@playwright/test";
import { isolateNetwork } from "../src/isolate.ts";

isolateNetwork();

export default defineConfig<{ latency: number }>({
  outputDir: "../../test-results/jetbrains",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  projects: [
    { name: "local", use: { latency: 0 } },
    { name: "150 ms away", use: { latency: 150 } },
  ],
});
