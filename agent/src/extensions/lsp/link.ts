import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import {
  CancellationTokenSource,
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import type {
  ClientCapabilities,
  ConfigurationParams,
  InitializeParams,
  InitializeResult,
  RegistrationParams,
} from "vscode-languageserver-protocol";
import { ServerProcess } from "../../system/server-process.ts";
import { atMost, unlessAborted } from "../../system/waiting.ts";
import type { Launch } from "./launch.ts";

const capabilities: ClientCapabilities = {
  workspace: { configuration: true, workspaceFolders: true, symbol: {} },
  textDocument: {
    synchronization: { didSave: true },
    publishDiagnostics: { versionSupport: true },
    diagnostic: { dynamicRegistration: true },
    hover: { contentFormat: ["markdown", "plaintext"] },
    definition: { linkSupport: true },
    implementation: { linkSupport: true },
    references: {},
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

const sectionOf = (settings: unknown, section = ""): unknown =>
  section
    .split(".")
    .filter(Boolean)
    .reduce((part, name) => (part as Record<string, unknown> | undefined)?.[name], settings);

/** One run of a language server's program, and the JSON-RPC with it. */
export class Link {
  readonly process: ServerProcess;
  readonly connection: MessageConnection;
  /** Diagnostics must be asked for. Some servers say so only a while after they have started. */
  pulls = false;
  readonly pullsFromNow = Promise.withResolvers<void>();
  private readonly over = new AbortController();

  constructor(private readonly launch: Launch) {
    this.process = new ServerProcess(launch.program);
    const { stdin, stdout } = this.process;
    const reader = new StreamMessageReader(stdout);
    reader.partialMessageTimeout = 0;
    const writer = new StreamMessageWriter(stdin);
    // vscode-jsonrpc lets a failed write escape as an unhandled rejection. The end of the process tells the cause.
    const write = writer.write.bind(writer);
    writer.write = (message) => write(message).catch(() => {});
    this.connection = createMessageConnection(reader, writer);
    this.connection.onRequest((method, params) => this.answer(method, params));
    this.connection.listen();
    void this.process.ending.then((ending) => {
      this.over.abort(new Error(ending));
      this.connection.dispose();
    });
  }

  async initialize(): Promise<void> {
    const { program, config } = this.launch;
    const params: InitializeParams = {
      processId: process.pid,
      clientInfo: { name: "wavedeck" },
      rootPath: program.cwd,
      rootUri: pathToFileURL(program.cwd).href,
      workspaceFolders: this.folders,
      initializationOptions: config.initializationOptions,
      capabilities,
    };
    const result = await this.request<InitializeResult>("initialize", params, config.startupTimeout ?? 30_000);
    this.pulls ||= Boolean(result.capabilities.diagnosticProvider);
    this.notify("initialized", {});
    if (config.settings) this.notify("workspace/didChangeConfiguration", { settings: config.settings });
  }

  async request<T>(method: string, params: object, ms: number, stop?: AbortSignal): Promise<T> {
    const cancellation = new CancellationTokenSource();
    const late = AbortSignal.timeout(ms);
    const signal = AbortSignal.any([this.over.signal, late, ...(stop ? [stop] : [])]);
    try {
      return await unlessAborted(signal, this.connection.sendRequest<T>(method, params, cancellation.token));
    } catch (error) {
      // Its output closes a moment before it is known how it ended.
      if (!this.process.stdout.readable) throw new Error(await this.process.ending);
      if (signal.aborted && !this.over.signal.aborted) cancellation.cancel();
      throw late.aborted ? new Error(`It did not answer within ${ms / 1000} s.`) : error;
    }
  }

  notify(method: string, params?: object): void {
    if (this.process.stdout.readable) void this.connection.sendNotification(method, ...(params ? [params] : []));
  }

  async close(): Promise<void> {
    const politely = async (): Promise<void> => {
      await this.connection.sendRequest("shutdown");
      this.notify("exit");
    };
    await atMost(
      this.launch.config.shutdownTimeout ?? 2000,
      politely().catch(() => {}),
    );
    await this.process.kill();
  }

  private get folders(): { uri: string; name: string }[] {
    const { cwd } = this.launch.program;
    return [{ uri: pathToFileURL(cwd).href, name: basename(cwd) }];
  }

  /** Servers wait for these answers, and some end if one is an error. */
  private answer(method: string, params: unknown): unknown {
    if (method === "workspace/workspaceFolders") return this.folders;
    if (method === "workspace/applyEdit") return { applied: false };
    if (method === "workspace/configuration") {
      const { settings } = this.launch.config;
      return (params as ConfigurationParams).items.map(({ section }) => sectionOf(settings, section) ?? null);
    }
    const registered = method === "client/registerCapability" ? (params as RegistrationParams).registrations : [];
    if (registered.some((each) => each.method === "textDocument/diagnostic")) {
      this.pulls = true;
      this.pullsFromNow.resolve();
    }
    return null;
  }
}
