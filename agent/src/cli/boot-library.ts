// The built library's entry.
import { load } from "./chunks.ts";

export const { Agent, ProblemError } = load("./library.js") as typeof import("../index.ts");
