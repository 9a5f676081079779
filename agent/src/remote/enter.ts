import type { LinkStage } from "@wavedeck/protocol";
import { readBuild } from "./layout.ts";
import type { NodeOffer } from "./node.ts";
import type { RemoteShell } from "./shell.ts";

export interface Entry {
  /** What `cli/attach.ts` is to do there. */
  purpose: "attach" | "run";
  installNode?: boolean;
  signal: AbortSignal;
  onStage(stage: LinkStage): void;
}

/**
 * Turns the shell into this build's `attach.js`, first putting on the host what it lacks. A host that lacks nothing
 * costs one round trip. Returns the offer instead if the host needs Node and the user has not agreed.
 */
export async function enter(shell: RemoteShell, entry: Entry): Promise<NodeOffer | undefined> {
  const launch = `remote="$HOME/.wave/deck/remote"; system=$(uname -sm | tr ' ' -)
    build="$remote/builds/${readBuild().build}-$system"
    if [ -x "$build/node" ] && [ -f "$build/attach.js" ]; then
      umask "$umask_was"; exec "$build/node" "$build/attach.js" ${entry.purpose}
    fi
    say missing`;
  shell.start(launch);
  let word = await shell.hear();
  if (word === "missing") {
    const offer = await (await import("./provision.ts")).provision(shell, entry);
    if (offer) return offer;
    shell.start(`${launch}; exit 1`);
    word = await shell.hear();
  }
  for (; word !== "entered"; word = await shell.hear()) entry.onStage("starting");
  return undefined;
}
