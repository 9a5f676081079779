import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, vi } from "vitest";
import { managedSettingsPath, settingsPaths } from "../../src/settings/file.ts";
import { Settings } from "../../src/settings/settings.ts";

export const here = { home: "", cwd: "" };

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
}

export const pathOf = (layer) => (layer === "managed" ? managedSettingsPath() : settingsPaths(here.cwd)[layer]);
export const textOf = (layer) => readFileSync(pathOf(layer), "utf8");

/** Writes files by their layer. `environment` sets variables. */
export function given({ environment = {}, managed, ...files }) {
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  if (managed) write(pathOf("managed"), { settings: managed });
  for (const [layer, content] of Object.entries(files)) write(pathOf(layer), content);
}

export const trusted = (overrides = {}) => new Settings(here.cwd, { trustProject: true, ...overrides });
export const untrusted = () => new Settings(here.cwd);
export const messages = (settings) => settings.problems.map(({ message }) => message);

export function freshFolders() {
  const root = homedir();
  beforeEach(() => {
    here.home = mkdtempSync(join(root, "home-"));
    here.cwd = mkdtempSync(join(root, "project-"));
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, here.home);
  });
  afterEach(() => void vi.unstubAllEnvs());
}
