export { encode } from "./encode.ts";
export { createReader } from "./read.ts";
