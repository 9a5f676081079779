import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import type { Editor } from "../engine/engine.ts";
import { readStart, WHOLE_FILE } from "../tools/files/disk.ts";
import { BOM, withoutBom } from "../tools/files/encoding.ts";
import type { SessionClient } from "./client.ts";

const ANSWER_WITHIN_MS = 15_000;
/** The times of files come from a coarser clock. */
const CLOCK_GRAIN_MS = 20;

/** Editors keep their own line ends, and may drop or add the last one. */
const comparable = (text: string): string => withoutBom(text).replaceAll("\r\n", "\n").replace(/\n$/, "");

/**
 * The editor's copies of files. The protocol does not say whether a copy that differs from the disk is ahead of it or
 * behind, and taking the wrong one would lose either the user's typing or a command's changes.
 */
export class Buffers implements Editor {
  /** What each copy held when it last matched the disk. */
  private readonly agreed = new Map<string, string>();
  private readonly turns: { from: number; to: number }[] = [];

  constructor(private readonly client: SessionClient) {}

  /** The editor may not have noticed what changed during a turn. */
  async during<T>(turn: () => Promise<T>): Promise<T> {
    const span = { from: Date.now() - CLOCK_GRAIN_MS, to: Infinity };
    this.turns.push(span);
    try {
      return await turn();
    } finally {
      span.to = Date.now();
    }
  }

  async unsaved(path: string): Promise<string | undefined> {
    const { peer, sessionId, capabilities } = this.client;
    if (!capabilities.fs?.readTextFile || textOnDisk(path) === undefined) return undefined;
    const options = patience();
    const reply = await peer.request("fs/read_text_file", { sessionId, path }, options).catch(() => {
      // Editors refuse files outside their project, of which they then hold no copy.
      if (options.cancellationSignal.aborted) throw new Error("The editor does not answer.");
    });
    if (!reply) return undefined;
    const [copy, disk, agreed] = [comparable(reply.content), comparable(textOnDisk(path) ?? ""), this.agreed.get(path)];
    if (copy === disk) this.agreed.set(path, copy);
    if (copy === disk || copy === agreed) return undefined;
    const { mtimeMs } = statSync(path);
    if (disk === agreed || !this.turns.some(({ from, to }) => from <= mtimeMs && mtimeMs <= to)) return reply.content;
    throw new Error(
      `${path} has changed on disk, and the editor holds another text. Ask the user to save or reload it.`,
    );
  }

  async save(path?: string): Promise<void> {
    const typed = path && (await this.unsaved(path));
    if (!path || typed === undefined) return;
    await this.write(path, typed);
    if ((await this.unsaved(path)) !== undefined) throw new Error(`Ask the user to save ${path}.`);
  }

  /** Our own write keeps every byte that it need not change. This one lets the editor show and track it. */
  async refresh(path: string): Promise<void> {
    // The user may have typed on while the call and its hooks ran, and an editor that cannot be read could not say so.
    if (!this.client.capabilities.fs?.readTextFile || (await this.unsaved(path)) !== undefined) return;
    const text = textOnDisk(path);
    if (text !== undefined && !text.startsWith(BOM)) await this.write(path, text);
  }

  async diagnostics(): Promise<null> {
    return null;
  }

  async attention(): Promise<void> {}

  private async write(path: string, content: string): Promise<void> {
    const { peer, sessionId, capabilities } = this.client;
    if (!capabilities.fs?.writeTextFile) return;
    await peer.request("fs/write_text_file", { sessionId, path, content }, patience());
    if (comparable(textOnDisk(path) ?? "") === comparable(content)) this.agreed.set(path, comparable(content));
  }
}

const patience = () => ({ cancellationSignal: AbortSignal.timeout(ANSWER_WITHIN_MS), stopWaitingOnCancel: true });

/** Only UTF-8 survives the way through the protocol. */
function textOnDisk(path: string): string | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const bytes = readStart(path);
  return bytes && bytes.length <= WHOLE_FILE && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}
