import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Diagnostic, DocumentDiagnosticReport, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import { attempt } from "../../system/attempt.ts";
import { serial } from "../../system/serial.ts";
import { readStart, WHOLE_FILE, WHOLE_FILE_MIB } from "../../tools/files/disk.ts";
import { decode, encodingOf, withoutBom } from "../../tools/files/encoding.ts";
import type { Link } from "./link.ts";

const MOST_OPEN = 30;
/** Servers often publish a quick first result, and the full one right after it. */
const SETTLE_MS = 300;
/** Some publish nothing for a file that stays clean. Silence counts as that after this, or twice their usual delay. */
const QUIET_MS = 1000;
/** A later result answers something else than the change. */
const LONGEST_DELAY_MS = 10_000;

interface Open {
  version: number;
  text: string;
  /** What the server has published for this version. */
  diagnostics?: Diagnostic[];
  /** The last that it published, for any version, was nothing. */
  clean?: boolean;
  changedAt?: number;
}

export async function sourceOf(path: string): Promise<string> {
  const bytes = readStart(path);
  if (!bytes) throw new Error(`${path} does not exist.`);
  if (bytes.length > WHOLE_FILE) throw new Error(`${path} is over ${WHOLE_FILE_MIB} MiB.`);
  return withoutBom(decode(bytes, await encodingOf(bytes)));
}

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** Undefined for what is not a file, such as a class inside an archive. */
export function pathOf(uri: string): string | undefined {
  return attempt(() => fileURLToPath(uri).replace(/^[a-z]:/, (drive) => drive.toUpperCase()));
}

/** The files that a server has open. It no longer reads those from disk, so each is kept in step before any question. */
export class Documents {
  private readonly open = new Map<string, Open>();
  private readonly published = new EventEmitter().setMaxListeners(0);
  private readonly inOrder = serial();
  /** From the last change that it answered to that answer. */
  private delay = 0;

  constructor(private readonly link: Link) {
    link.connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      const path = pathOf(params.uri) ?? "";
      const open = this.open.get(path);
      if (!open || (params.version ?? open.version) !== open.version) return;
      const delay = performance.now() - (open.changedAt ?? -Infinity);
      if (!open.diagnostics && delay < LONGEST_DELAY_MS) this.delay = delay;
      open.diagnostics = params.diagnostics;
      open.clean = params.diagnostics.length === 0;
      this.published.emit(path);
    });
  }

  sync(path: string, languageId: string): Promise<void> {
    return this.inOrder(async () => {
      const text = await sourceOf(path);
      for (const [other, open] of this.open) {
        if (other === path) continue;
        const now = this.open.size > MOST_OPEN ? undefined : await sourceOf(other).catch(() => undefined);
        if (now === undefined) this.close(other);
        else this.update(other, open, now);
      }
      const known = this.open.get(path);
      // The one used last is closed last.
      this.open.delete(path);
      this.open.set(path, known ?? { version: 1, text });
      if (known) return this.update(path, known, text);
      this.link.notify("textDocument/didOpen", { textDocument: { uri: uriOf(path), languageId, version: 1, text } });
    });
  }

  /** Rejects if the server says nothing in time. */
  async diagnostics(path: string, ms: number, signal: AbortSignal): Promise<Diagnostic[]> {
    const { link } = this;
    if (!link.pulls) await Promise.race([this.publication(path, signal), link.pullsFromNow.promise]);
    if (!link.pulls) return this.open.get(path)?.diagnostics ?? [];
    const params = { textDocument: { uri: uriOf(path) } };
    const report = await link.request<DocumentDiagnosticReport>("textDocument/diagnostic", params, ms, signal);
    return "items" in report ? report.items : [];
  }

  private async publication(path: string, signal: AbortSignal): Promise<void> {
    const open = this.open.get(path);
    if (!open?.diagnostics) {
      const quiet = open?.clean ? [AbortSignal.timeout(Math.ceil(Math.max(QUIET_MS, 2 * this.delay)))] : [];
      await once(this.published, path, { signal: AbortSignal.any([signal, ...quiet]) });
    }
    await sleep(SETTLE_MS, undefined, { signal }).catch(() => {});
  }

  private update(path: string, open: Open, text: string): void {
    if (text === open.text) return;
    Object.assign(open, { version: open.version + 1, text, diagnostics: undefined, changedAt: performance.now() });
    const uri = uriOf(path);
    const textDocument = { uri, version: open.version };
    this.link.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    this.link.notify("textDocument/didSave", { textDocument: { uri } });
  }

  private close(path: string): void {
    this.open.delete(path);
    this.link.notify("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
  }
}
