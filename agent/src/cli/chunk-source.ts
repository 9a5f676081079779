import { readFileSync } from "node:fs";

/** A CommonJS chunk as a function expression. Bytecode is valid only for the very text that it was compiled from. */
export const chunkSource = (path: string): string =>
  `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;

/** V8's own check would pass bytecode from another build of the same V8, which it cannot safely run. */
export const bytecodePath = (chunk: string): string =>
  `${chunk}.${process.version}-${process.platform}-${process.arch}.v8`;
