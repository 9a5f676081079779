import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readScript } from "../../src/permissions/shell/script.ts";
import { scratch } from "./scratch.ts";

const { cwd, home, policy, shell } = scratch();

const bashVersion = spawnSync("bash", ["--norc", "-c", "echo $BASH_VERSINFO"], {
  env: { PATH: process.env.PATH },
  encoding: "utf8",
});
/** With an empty PATH no program runs; bash reports each call instead, which takes version 4. */
const RECORDER = `PATH=/nonexistent; command_not_found_handle() { printf '%s\\0' "$@" >&9; }; eval "$1"; wait`;

const pieces = [
  ..."'\"`$(){}[]<>|&;*?\\#=!, \n\t",
  " \\\n",
  ..."a.txt b src cat x $( $ $' <<E \\\n \nE\n {a,b} [a-b] '' && $f".split(" "),
];
const commands = fc
  .tuple(
    fc.constantFrom("cat ", "cat a", 'cat "', "cat <<E\n", "for f in a.txt *; do cat "),
    fc.array(fc.constantFrom(...pieces), { maxLength: 8 }),
  )
  .map(([start, rest]) => start + rest.join("") + (start.startsWith("for") ? "; done" : ""));

test.runIf(Number(bashVersion.stdout) >= 4)(
  "bash runs only the words that were judged, and writes nothing",
  { timeout: 60_000 },
  () =>
    fc.assert(
      fc.property(commands, async (command) => {
        if ((await shell(command)).decision !== "allow") return;
        const before = readdirSync(cwd);
        const { output } = spawnSync("bash", ["--norc", "-c", `exec 9>&3; ${RECORDER}`, "bash", command], {
          cwd,
          env: { PATH: process.env.PATH, HOME: home },
          stdio: ["ignore", "ignore", "ignore", "pipe"],
        });
        const judged = readScript(command, policy()).parts.flatMap((part) => part.words.map((word) => word.text));
        expect(judged).toEqual(expect.arrayContaining(String(output[3]).split("\0").slice(0, -1)));
        expect(readdirSync(cwd)).toEqual(before);
      }),
      { seed: 7, numRuns: 1500 },
    ),
);
