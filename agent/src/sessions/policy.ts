import type { Turn } from "../engine/engine.ts";
import { memoryZone } from "../extensions/memory/folder.ts";
import type { Policy } from "../permissions/types.ts";
import { Resolver } from "../settings/resolver.ts";
import { attachmentPath } from "../transcripts/attachments.ts";
import type { Context } from "../transcripts/context.ts";
import type { Session } from "./session.ts";

/** What a turn may do at this moment. Unlike other settings, permissions apply at once, so the files are read again. */
export function policyOf({ cwd, overrides, transcript, outputFolder }: Session, turn: Turn): Policy {
  const now = new Resolver(cwd, overrides);
  return {
    cwd,
    mode: now.mode(transcript.state.mode),
    worktree: transcript.state.worktree,
    rules: now.rules(),
    readable: [outputFolder, ...attachmentsIn(turn.context).map(attachmentPath)],
    memory: now.get("autoMemoryEnabled")?.value ? memoryZone(cwd) : undefined,
    env: { ...turn.settings.env, ...turn.workbench.variables },
  };
}

function attachmentsIn({ entries, compaction }: Context): string[] {
  const attached = entries.flatMap((entry) => (entry.type === "user" && entry.prompt.attachments) || []);
  const named = compaction?.requests.join("\n").match(/\b[0-9a-f]{64}\b/g) ?? [];
  return [...attached.map(({ id }) => id), ...named];
}
