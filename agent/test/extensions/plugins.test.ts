import { join, relative } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { placeOf, readCatalogue } from "../../src/extensions/plugins/catalogue.ts";
import { readPlugin } from "../../src/extensions/plugins/manifest.ts";
import { typedOrigin } from "../../src/extensions/plugins/origin.ts";
import { pluginsOf } from "../../src/extensions/plugins/plugin.ts";
import { isWithin } from "../../src/system/real-paths.ts";
import { freshFolders, here, trusted, write } from "../settings/support.ts";

freshFolders();

const MANIFEST = ".claude-plugin/plugin.json";

function folder(files, root = here.cwd) {
  for (const [name, content] of Object.entries(files)) write(join(root, name), content);
  return root;
}

function pathsOf(files, listing = {}) {
  const { paths, root } = readPlugin(folder(files), "p", listing);
  return Object.values(paths).flatMap((list) => list.map((path) => relative(root, path).replaceAll("\\", "/")));
}

test("a manifest's commands and agents replace the usual folders, and its skills add to them", () => {
  const files = {
    "commands/a.md": "",
    "extra/b.md": "",
    "agents/c.md": "",
    "skills/d/SKILL.md": "",
    "more/SKILL.md": "",
  };
  expect(pathsOf(files)).toEqual(["commands", "skills", "agents"]);
  expect(pathsOf({}, { skills: ["./skills/d"], commands: { b: { source: "./extra/b.md" } } })).toEqual([
    "extra/b.md",
    "skills/d/SKILL.md",
    "agents",
  ]);
  expect(pathsOf({ [MANIFEST]: { commands: ".\\extra", agents: ["./extra/b.md"], skills: "./more/" } })).toEqual([
    "extra",
    "skills",
    "more/SKILL.md",
    "extra/b.md",
  ]);
});

test("hooks and servers add up from every place, each file once, and a wrong one voids no other", () => {
  const hook = (command) => ({ Stop: [{ hooks: [{ type: "command", command }] }] });
  const manifest = {
    name: "p",
    version: 2,
    hooks: ["./hooks/hooks.json", hook("b"), "../out.json", "./gone.json"],
    mcpServers: { wrong: {}, b: { command: "b" } },
  };
  const { entries, problems, version } = readPlugin(
    folder({
      [MANIFEST]: `\uFEFF// Ours\r\n${JSON.stringify(manifest).replace(/}$/, ",}")}`,
      "hooks/hooks.json": { description: "Checks", hooks: hook("a") },
      ".mcp.json": { a: { command: "a" } },
      ".lsp.json": { go: { command: "gopls", extensionToLanguage: { ".go": "go" } } },
    }),
  );
  expect(version).toBe("2");
  expect(entries.map(({ key }) => key)).toEqual([
    "hooks.Stop",
    "hooks.Stop",
    "mcpServers.a",
    "mcpServers.b",
    "lspServers.go",
  ]);
  expect(problems).toEqual(
    ["leads out", "does not exist", "mcpServers.wrong"].map((cause) => expect.stringContaining(cause)),
  );
});

test("Claude Code's record of an install can define the plugin, and its options reach servers", async () => {
  const userConfig = { host: { default: "localhost" }, port: { default: 1 } };
  const root = folder({ [MANIFEST]: { name: "db", userConfig } });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the format's own placeholders
  const mcpServers = { db: { command: "db", args: ["${user_config.host}:${user_config.port}"] } };
  folder(
    {
      "settings.json": { enabledPlugins: { "db@m": true }, pluginConfigs: { "db@m": { options: { port: 5432 } } } },
      "plugins/installed_plugins.json": {
        version: 2,
        plugins: { "db@m": [{ installPath: root, entryDeclarations: { mcpServers } }] },
      },
    },
    join(here.home, ".claude"),
  );
  expect(await pluginsOf(trusted())).toMatchObject([
    { entries: [{ value: { args: ["localhost:5432"] } }], variables: { CLAUDE_PLUGIN_OPTION_PORT: "5432" } },
  ]);
});

test("a source is read as people type it", () => {
  folder({ "owner/local/file": "" });
  const read = (text) => typedOrigin(text, here.cwd);
  expect(read(" owner/repo.git#v1 ")).toEqual({ url: "https://github.com/owner/repo.git", ref: "v1" });
  expect(read("git@example.com:team/repo.git")).toEqual({ url: "git@example.com:team/repo.git" });
  expect(read('"owner/local"')).toEqual({ folder: expect.stringMatching(/local$/) });
  for (const text of ["ext::sh", "--help", "ssh://-x/repo"]) expect(() => read(text)).toThrow("neither a git URL");
});

test("any manifest or catalogue is read or refused with a cause, and names nothing outside its folder", async () => {
  folder({ "commands/a.md": "" });
  const path = fc
    .array(fc.constantFrom("..", ".", "commands", "a.md", ""), { maxLength: 4 })
    .map((parts) => parts.join("/"));
  const value = fc.oneof(path, fc.array(path), fc.jsonValue({ maxDepth: 2 }));
  const fields = fc.dictionary(
    fc.constantFrom("name", "source", "version", "commands", "skills", "agents", "hooks", "userConfig"),
    value,
    { maxKeys: 3 },
  );
  await fc.assert(
    fc.property(fields, (manifest) => {
      const root = folder({
        [MANIFEST]: manifest,
        ".claude-plugin/marketplace.json": { name: "m", plugins: [{ name: "p", source: ".", ...manifest }] },
      });
      const catalogue = readCatalogue(root);
      expect(catalogue.listings.length + catalogue.problems.length).toBe(1);
      let named = [];
      try {
        named = Object.values(readPlugin(root, "p").paths).flat();
        for (const listing of catalogue.listings) placeOf(listing, catalogue);
      } catch (error) {
        expect(error.code).toMatch(/^(invalid|tooLarge)$/);
      }
      expect(named.filter((each) => !isWithin(root, each))).toEqual([]);
    }),
  );
});
