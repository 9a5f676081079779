import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { judge } from "../../src/permissions/judge.ts";
import { hiddenFiles, ruleProblem } from "../../src/permissions/rules.ts";
import { outcome, scratch } from "./scratch.ts";

const { root, cwd, home, outside, file, policy, write, link } = scratch();

describe("modes", () => {
  test.each([
    ["default", "allow", "outside", "edit", "outside", "protected"],
    ["acceptEdits", "allow", "outside", "allow", "outside", "protected"],
    ["plan", "allow", "outside", "deny", "deny", "deny"],
    ["dontAsk", "allow", "deny", "deny", "deny", "deny"],
    ["bypassPermissions", "allow", "allow", "allow", "allow", "allow"],
  ] as const)("%s", async (mode, ...expected) => {
    const verdicts = await Promise.all([
      file("Read", "project/a.txt", { mode }),
      file("Read", "outside/notes.txt", { mode }),
      file("Write", "project/new/file.ts", { mode }),
      file("Edit", "outside/notes.txt", { mode }),
      file("Edit", "project/.git/config", { mode }),
    ]);
    expect(verdicts.map(outcome)).toEqual(expected);
    expect(outcome(await file("Read", "project/.env", { mode, allow: ["Read"], deny: ["Read(.env)"] }))).toBe("deny");
  });

  test("refusals tell the model why", async () => {
    expect((await file("Edit", "project/a.txt", { mode: "plan", allow: ["Edit"] })).message).toContain("ExitPlanMode");
    expect((await file("Edit", "project/a.txt", { mode: "dontAsk" })).message).toContain("dontAsk");
    expect((await file("Edit", "project/.env", { deny: ["Read(.env)"] })).message).toContain("Read(.env)");
  });

  test("a tool that touches nothing passes unless it is denied", async () => {
    expect(outcome(await judge("TodoWrite", { kind: "none" }, policy({ mode: "plan" })))).toBe("allow");
    expect(outcome(await judge("TodoWrite", { kind: "none" }, policy({ deny: ["todowrite"] })))).toBe("deny");
  });
});

describe("deny rules", () => {
  test.each([
    ["Read(.env)", "project/api/.env"],
    ["Read(.env)", "outside/.env"],
    [" read ( ./.env ) ", "project/.env"],
    ["Read(./.env)", "project/alias"],
    ["Read(alias)", "project/.env"],
    ["Read(**/*.env)", "project/api/.env"],
    ["Read(*.{pem,key})", "project/secrets/key.pem"],
    ["Read(secrets)", "project/secrets/key.pem"],
    ["Read(secrets/)", "project/secrets/not/yet"],
    ["Read(./secrets/**)", "project/secrets"],
    ["Read(~/.ssh)", "home/.ssh/id"],
    [`Read(${outside}/deep)`, "project/out/more.txt"],
    [`Read(/${outside}/**)`, "project/dangling"],
    ["Read(out/**)", "outside/deep/more.txt"],
    ["Read(../outside)", "outside/notes.txt"],
    ["Read(app/[id]/**)", "project/app/[id]/page.tsx"],
    ["Read(**/(admin)/*.ts)", "project/app/(admin)/a.ts"],
    ["Read([!b].txt)", "project/a.txt"],
    ["Read", "project/a.txt"],
    ["Read(.env", "project/a.txt"],
  ])("%s binds every tool at %s", async (rule, path) => {
    const setup = { deny: [rule], mode: "bypassPermissions" } as const;
    for (const tool of ["Read", "Grep", "Glob", "Edit", "Write"])
      expect(outcome(await file(tool, path, setup))).toBe("deny");
    expect(hiddenFiles(policy(setup))(join(root, path))).toBe(true);
  });

  test.each([
    ["Read(./.env)", "project/api/.env"],
    ["Read(.env)", "project/.env.example"],
    ["Read(project)", "project/a.txt"],
    ["Read(secrets)", "project/secrets-guide.md"],
    ["Edit(a.txt)", "project/a.txt"],
    ["Grep", "project/a.txt"],
  ])("%s leaves %s readable", async (rule, path) => {
    expect(outcome(await file("Read", path, { deny: [rule] }))).toBe("allow");
    expect(hiddenFiles(policy({ deny: [rule] }))(join(root, path))).toBe(false);
  });

  test("Edit and Write cover each other", async () => {
    expect(outcome(await file("Write", "project/a.txt", { deny: ["Edit(a.txt)"] }))).toBe("deny");
    expect(outcome(await file("Edit", "project/a.txt", { deny: ["Write"] }))).toBe("deny");
  });

  test("case counts only where the file system tells it apart", async () => {
    const { platform } = process;
    onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
    for (const [value, expected] of [
      ["darwin", "deny"],
      ["linux", "allow"],
    ]) {
      Object.defineProperty(process, "platform", { value });
      expect(outcome(await file("Read", "project/Vault/ID.KEY", { deny: ["Read(vault/*.key)"] }))).toBe(expected);
    }
  });
});

describe("allow rules", () => {
  test.each([
    ["Edit(src)", "Write", "project/src/lib/new.ts", "allow"],
    ["edit(./src/**)", "Edit", "project/src/main.ts", "allow"],
    ["Edit(src/*)", "Edit", "project/src/lib/util.ts", "edit"],
    ["Write(**)", "Edit", "project/a.txt", "edit"],
    ["Edit(**)", "Edit", "project/out/more.txt", "outside"],
    ["Edit(**)", "Write", "project/dangling", "outside"],
    ["Edit(out/**)", "Edit", "project/out/more.txt", "outside"],
    ["Read(**/*.txt)", "Read", "outside/notes.txt", "outside"],
    ["Read(../outside/**)", "Read", "outside/notes.txt", "outside"],
    [`Read(${outside})`, "Grep", "outside/deep", "allow"],
    ["Read(~/*.txt)", "Read", "home/todo.txt", "allow"],
    ["Edit(**", "Edit", "project/a.txt", "edit"],
  ])("%s: %s of %s gives %s", async (rule, tool, path, expected) => {
    expect(outcome(await file(tool, path, { allow: [rule] }))).toBe(expected);
  });

  test("additional folders count as the session's, and readable ones only for reading", async () => {
    const mode = "acceptEdits";
    expect(outcome(await file("Edit", "outside/notes.txt", { mode, additionalDirectories: [outside] }))).toBe("allow");
    expect(outcome(await file("Read", "outside/notes.txt", { mode, readable: [outside] }))).toBe("allow");
    expect(outcome(await file("Edit", "outside/notes.txt", { mode, readable: [outside] }))).toBe("outside");
    expect(outcome(await file("Read", "project-two/a.txt"))).toBe("outside");
  });

  test.each([
    ["Edit", "project/a.txt", ["Edit(**)"], "project/a.txt"],
    ["Write", "project/dangling", [`Edit(${outside}/new.txt)`], "outside/new.txt"],
    ["Read", "project/out/more.txt", [`Read(${outside}/deep/**)`], "outside/deep/more.txt"],
    ["Read", "home/todo.txt", [`Read(${home}/todo.txt)`], "home/todo.txt"],
    ["Read", "home/.ssh/id", [`Read(${home}/.ssh/id)`], "home/.ssh/id"],
    ["Grep", "home", [], "home"],
    ["Read", "outside/*/a", [], "outside/*/a"],
  ])("%s of %s offers %j and shows the real path", async (tool, path, rules, real) => {
    expect(await file(tool, path)).toMatchObject({ rules, path: join(root, real) });
    if (rules.length > 0) expect(outcome(await file(tool, path, { allow: rules }))).toBe("allow");
  });
});

describe("what grants power", () => {
  const broad = { mode: "acceptEdits", allow: ["Edit", "Edit(**)", "Read"] } as const;

  test.each([
    "project/.wave/settings.json",
    "project/.claude/commands/a.md",
    "project/.git/hooks/pre-commit",
    "project/vendor/.GIT",
    "project/.mcp.json",
    "project/.lsp.json",
    "home/.wave/settings.json",
  ])("%s always asks", async (path) => {
    expect(await file("Write", path, broad)).toMatchObject({ reason: "protected", rules: [] });
  });

  test("its look-alikes do not", async () => {
    for (const path of [".gitignore", ".github/ci.yml"])
      expect(outcome(await file("Write", `project/${path}`, broad))).toBe("allow");
  });

  test("settings are recognised at the other end of a link", async () => {
    write("project/dotfiles/wave.json");
    link("home/.wave/settings.json", join(cwd, "dotfiles/wave.json"));
    expect(outcome(await file("Edit", "project/dotfiles/wave.json", broad))).toBe("protected");
  });

  test("our own data is private to a session in the home folder", async () => {
    const setup = { ...broad, cwd: home, readable: [join(home, ".wave/deck/output")] };
    expect(outcome(await file("Read", "home/.wave/deck/keys.json", setup))).toBe("protected");
    expect(outcome(await file("Read", "home/.wave/deck/output/long.txt", setup))).toBe("allow");
    const paths = [".wave/deck/keys.json", ".wave/deck/output/long.txt", "todo.txt"].map((path) => join(home, path));
    expect(paths.map(hiddenFiles(policy(setup)))).toEqual([true, false, false]);
  });

  test("a session inside our data folder can work on its own files", async () => {
    const setup = { mode: "acceptEdits", cwd: join(home, ".wave/deck/output") } as const;
    expect(outcome(await file("Edit", "home/.wave/deck/output/long.txt", setup))).toBe("allow");
    expect(outcome(await file("Read", "home/.wave/deck/keys.json", setup))).toBe("protected");
  });
});

test("a link that loops is judged like any file", async () => {
  expect(outcome(await file("Read", "project/loop/a"))).toBe("allow");
});

test.each(["Bash", "bash( npm test:* )", "Read(~/a/**/*.{b,c})", "mcp__server__tool"])("%s is understood", (rule) => {
  expect(ruleProblem(rule)).toBeUndefined();
});

test.each([
  "",
  "(a)",
  "Bash(ls",
  "Bash ls",
  "Read()",
  "Read(!a)",
  "Read(@(a|b))",
  "Read(*a*a*a*b)",
  "WebFetch(https://a)",
  "WebFetch(domain:a.*)",
  "mcp__a__b(c)",
])("%j is reported", (rule) => expect(ruleProblem(rule)).toBeTypeOf("string"));
