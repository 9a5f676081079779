// The built program's entry.
import { load } from "./chunks.ts";

if (Number.parseInt(process.versions.node, 10) >= 26) load("./main.js");
else {
  console.error(`Wavedeck needs Node.js 26 or later, and this is ${process.version}. Get it from https://nodejs.org.`);
  process.exitCode = 1;
}
