// Prints the tables of docs/performance.md. `npm run bench -- startUp streaming:5000` runs only those suites and sizes.
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import "../install-programs.ts";
import { failedRow, tableHead } from "./report.ts";
import { runs } from "./suites.ts";

const named = process.argv.slice(2);
const unknown = named.filter((each) => !runs.some(({ name, label }) => each === name || each === label));
if (unknown.length > 0)
  throw new Error(`No suite is called ${unknown}. There are: ${runs.map(({ label }) => label).join(", ")}.`);
const chosen = runs.filter(({ name, label }) => named.length === 0 || named.includes(name) || named.includes(label));

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
for (const [group, members] of Map.groupBy(chosen, ({ group }) => group)) {
  console.log(tableHead(group));
  for (const { label } of members) {
    // In a process of its own, so that neither its garbage nor its failure reaches the next one.
    const args = [...process.execArgv, "--no-warnings", join(import.meta.dirname, "run.ts"), label];
    if (spawnSync(process.execPath, args, { stdio: "inherit" }).status === 0) continue;
    console.log(failedRow(label));
    process.exitCode = 1;
  }
}
console.log(`\nThe run took ${Math.round(process.uptime())} s.`);
