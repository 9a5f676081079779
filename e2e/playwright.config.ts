import { defineConfig } from "@playwright/test";
import { chromiumLaunchOptions } from "./src/chromium.ts";

export default defineConfig({
  testDir: "browser",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Generous, because they only bound a failure: no test waits for them to pass.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: chromiumLaunchOptions(),
    actionTimeout: 20_000,
    locale: "en-US",
    viewport: { width: 1280, height: 800 },
    screenshot: "only-on-failure",
  },
});
