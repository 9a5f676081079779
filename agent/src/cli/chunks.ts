import { existsSync, readFileSync } from "node:fs";
import { sep } from "node:path";
import { Script } from "node:vm";

/** A CommonJS chunk as a function expression. Bytecode is valid only for the very text that it was compiled from. */
export const chunkSource = (path: string): string =>
  `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;

/** V8's own check would pass bytecode from another build of the same V8, which it cannot safely run. */
export const bytecodePath = (chunk: string): string =>
  `${chunk}.${process.version}-${process.platform}-${process.arch}.v8`;

const loaded = new Map<string, { exports: unknown }>();

/**
 * Loads the bundle's chunks with the bytecode that the build compiled for them. Node's own cache would be cold at the
 * first start. Under another build of Node there is none, and they compile as usual.
 */
export function load(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  let module = loaded.get(id);
  if (!module) {
    module = { exports: {} };
    loaded.set(id, module);
    // `join` would run often enough to wake V8's optimising compiler, which takes 3 MiB.
    const filename = import.meta.dirname + sep + id.slice("./".length);
    const cachedData = existsSync(bytecodePath(filename)) ? readFileSync(bytecodePath(filename)) : undefined;
    const script = new Script(chunkSource(filename), { filename, cachedData });
    script.runInThisContext()(module.exports, load, module, filename, import.meta.dirname);
  }
  return module.exports;
}
