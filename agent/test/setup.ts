import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll } from "vitest";

const home = realpathSync(mkdtempSync(join(tmpdir(), "wavedeck-home-")));
process.env.HOME = process.env.USERPROFILE = home;
for (const name of Object.keys(process.env)) if (/^WAVE_|_API_KEY$|_BASE_URL$/.test(name)) delete process.env[name];
afterAll(() => rmSync(home, { recursive: true, force: true }));

fc.configureGlobal({ seed: Number(process.env.SEED ?? 2027) });
