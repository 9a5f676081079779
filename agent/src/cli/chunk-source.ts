import { readFileSync } from "node:fs";

/** A CommonJS chunk as a function expression. Bytecode is valid only for the very text that it was compiled from. */
export const chunkSource = (path: string): string =>
  `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, "utf8")}\n})`;
