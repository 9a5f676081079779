import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { setupFiles: ["test/setup.ts"], testTimeout: 60_000, expect: { poll: { timeout: 30_000 } } },
});
