import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Sandbox } from "./harness.ts";
import { type Git, gitIn } from "./repository.ts";

/** An object is written as JSON. */
export type Files = Record<string, string | object>;

export function folderWith(box: Sandbox, name: string, files: Files): string {
  const folder = join(box.root, name);
  const texts = Object.entries(files).map(([path, content]) => [
    path,
    typeof content === "string" ? content : JSON.stringify(content, null, 2),
  ]);
  box.write(Object.fromEntries(texts), folder);
  return folder;
}

/** Commits the files to the repository of this name, which the first call makes. */
export function publish(box: Sandbox, name: string, files: Files): { url: string; git: Git } {
  const folder = folderWith(box, name, files);
  const git = gitIn(box, folder);
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Publish");
  return { url: pathToFileURL(folder).href, git };
}

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** A plugin that tells the model its name and version with every prompt, reading them from a file of its own. */
export const greeter = (name: string, version = "1.0.0", dialect = "claude"): Files => ({
  [`.${dialect}-plugin/plugin.json`]: { name, version, description: `Greets as ${name}` },
  "hooks/hooks.json": {
    hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: 'cat "$CLAUDE_PLUGIN_ROOT/greeting"' }] }] },
  },
  greeting: `<<${name} ${version}>>`,
});

export const shop = (name: string, plugins: object[], dialect = "claude"): Files => ({
  [`.${dialect}-plugin/marketplace.json`]: { name, owner: { name: "Test" }, plugins },
});
