import { expect, test } from "vitest";
import { terminalText } from "./terminal-text.ts";

test("colours go, and a progress line shows its last state", () => {
  expect(terminalText("\u001b[32mok\u001b[0m\r\n10%\r50%\r100%\n")).toBe("ok\n100%");
});
