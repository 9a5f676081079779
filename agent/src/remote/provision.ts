import { ProblemError } from "@wavedeck/protocol";
import { quote } from "shlex";
import { packBundle } from "./bundle.ts";
import type { Entry } from "./enter.ts";
import { fetchHelper, missingHelpers } from "./helpers.ts";
import { downloadNode, findNodes, isRecent, type NodeOffer, nodeRelease } from "./node.ts";
import type { RemoteShell } from "./shell.ts";

const SYSTEMS: Record<string, string> = {
  "Linux-x86_64": "linux-x64",
  "Linux-aarch64": "linux-arm64",
  "Darwin-x86_64": "darwin-x64",
  "Darwin-arm64": "darwin-arm64",
};

/** Gives the host Node and this build. Each appears by one rename, so a cut connection leaves no half of either. */
export async function provision(shell: RemoteShell, entry: Entry): Promise<NodeOffer | undefined> {
  const { installNode, signal, onStage } = entry;
  onStage("checking");
  const [system = "", folder = "", copied] = await shell.run(`mkdir -p "$remote/builds"
    draft=$(mktemp -d "$remote/builds/draft.XXXXXX"); trap 'rm -rf "$draft"' EXIT; trap exit HUP PIPE TERM
    say "$system"; say "$remote/node-$system"; if [ -f "$build/attach.js" ]; then say copied; fi`);
  const platform = SYSTEMS[system];
  if (!platform) {
    const message = `${shell.address.host} runs ${system}. A host must run Linux or macOS, on x64 or arm64.`;
    throw new ProblemError("hostSetup", message);
  }

  const found = await findNodes(shell);
  let node = found.find(isRecent);
  if (!node) {
    const { version, url, name } = nodeRelease(platform);
    if (!installNode) return { found: found[0]?.version, version, url, folder };
    onStage("downloadingNode");
    const archive = await downloadNode(url, signal);
    onStage("installingNode");
    await shell.unpack(archive, '"$draft/node"', `${name}/bin/node`);
    // The trial shows a missing library, or one that is too old, in the system's own words.
    await shell.run(`"$draft/node/bin/node" --version </dev/null
      mkdir -p ${quote(folder)}; mv -f "$draft/node/bin/node" ${quote(folder)}/node`);
    node = { version, platform, path: `${folder}/node` };
  }

  if (!copied) {
    const missing = missingHelpers(node.platform);
    if (missing.length > 0) onStage("downloadingTools");
    const helpers = await Promise.all(missing.map(async (name) => [name, await fetchHelper(name, signal)] as const));
    onStage("copying");
    await shell.unpack(await packBundle(node.platform), '"$draft/build"');
    for (const [name, archive] of helpers) await shell.unpack(archive, `"$draft/build/node_modules/${name}"`);
    // Windows and the plugin's zip keep no file modes. Another client may have copied the same build meanwhile.
    await shell.run(`chmod -R u+x "$draft/build/node_modules"
      [ -f "$build/attach.js" ] || { rm -rf "$build"; mv "$draft/build" "$build"; }`);
  }
  await shell.run(`ln -sf ${quote(node.path)} "$build/node"; rm -rf "$draft"`);
  return undefined;
}
