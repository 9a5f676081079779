import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { bytecodePath, chunkSource } from "./chunk-source.ts";

/**
 * The built program's entry. It loads the bundle's chunks with the bytecode that the build compiled for them. Node's
 * own cache would be cold at the first start. Under another build of Node there is none, and they compile as usual.
 */
const loaded = new Map<string, { exports: unknown }>();

function load(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  let module = loaded.get(id);
  if (!module) {
    module = { exports: {} };
    loaded.set(id, module);
    const filename = join(import.meta.dirname, id);
    const cachedData = existsSync(bytecodePath(filename)) ? readFileSync(bytecodePath(filename)) : undefined;
    const script = new Script(chunkSource(filename), { filename, cachedData });
    script.runInThisContext()(module.exports, load, module, filename, import.meta.dirname);
  }
  return module.exports;
}

if (Number.parseInt(process.versions.node, 10) >= 26) load("./main.js");
else {
  console.error(`Wavedeck needs Node.js 26 or later, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exitCode = 1;
}
