import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addressOf, commandFor } from "../../src/remote/address.ts";

test("a typed host keeps its user and port", () => {
  expect(commandFor(addressOf("me@corp.example@box:2222", "typed"))).toBe("ssh -l me@corp.example -p 2222 box");
  expect(commandFor(addressOf("[::1]:22", "typed"))).toBe("ssh -p 22 ::1");
});

test("whatever is typed is refused, or gives ssh only a user, a port and a name", async () => {
  const pieces = fc.constantFrom(..."- -o a box 主机 @ : 22 [ ] ::1 . = % ; $ ` ' \" \\ \n \0".split(" "), " ");
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 5 }), (typed) => {
      let command: string;
      try {
        command = commandFor(addressOf(typed.join(""), "typed"));
      } catch (error) {
        expect(error.code).toBe("invalid");
        return;
      }
      expect(command).toMatch(/^ssh( -l [\w主机][\w主机.@-]*)?( -p \d+)? [\w主机:.][\w主机:.-]*$/);
    }),
    { numRuns: 2000 },
  );
});
