import { expect, test, vi } from "vitest";
import { systemTerminalCommand } from "../../src/terminal/system-terminal.ts";
import { emptyHomes, inHome } from "./home.ts";

emptyHomes();

const launch = {
  cwd: "/a \"b\" & 'c' $(d)",
  program: "/bin/claude",
  args: ["--resume", "x"],
  line: "claude --resume x",
};

test("on macOS the folder is an argument of the script, never part of it", () => {
  const words = systemTerminalCommand(launch, "darwin");
  expect(words.slice(-2)).toEqual([launch.cwd, launch.line]);
  expect(words.slice(0, -2).join(" ")).not.toContain("$(d)");
});

test("on Windows the folder is not on the command line at all", () => {
  expect(systemTerminalCommand(launch, "win32").slice(1).join(" ")).toBe("/d /c start cmd.exe /d /k claude --resume x");
});

test("on Linux, having no emulator is reported", () => {
  vi.stubEnv("PATH", inHome("nothing"));
  expect(() => systemTerminalCommand(launch, "linux")).toThrow(/No terminal emulator/);
});
