import { sep } from "node:path";
import {
  type HostMethod,
  type HostParams,
  type HostResult,
  hostNotifications,
  hostRequests,
  type IdeView,
  ProblemError,
} from "@wavedeck/protocol";
import { CancellationTokenSource } from "vscode-jsonrpc/node";
import type * as z from "zod/mini";
import type { Editor } from "../engine/engine.ts";
import { realFolder } from "../system/folder.ts";
import { validate } from "../system/validate.ts";
import type { Peer } from "./peer.ts";

/** An IDE can sit behind a modal dialog for any length of time, and a turn must not hang with it. */
const ANSWER_WITHIN_MS = 15_000;

interface Project {
  peer: Peer;
  /** As the IDE names it, and with links resolved. */
  folder: string;
  root: string;
  activeFile: string | null;
  /** Deliveries that wait for the tool window. */
  kept: ((view: Peer) => void)[];
}

const contains = (folder: string, path: string): boolean => `${path}${sep}`.startsWith(`${folder}${sep}`);

/** The IDE's open projects and their views, each a channel. */
export class Ide {
  private readonly projects = new Map<Peer, Project>();
  private readonly views = new Map<Peer, IdeView>();

  constructor(private readonly onTrust: (root: string, trusted: boolean) => void) {}

  addView(peer: Peer, view: IdeView): void {
    this.views.set(peer, view);
    const project = this.projectOf(peer);
    // After the handshake's answer, by when the view is listening.
    if (project) setImmediate(() => this.greet(project, peer));
  }

  remove(peer: Peer): void {
    this.projects.delete(peer);
    this.views.delete(peer);
  }

  /** Takes a notification from a host, and ignores any other. */
  receive(peer: Peer, method: string, params: unknown): void {
    const parse = <T>(schema: z.ZodMiniType<T>): T => validate(schema, params, `Invalid params for ${method}`);
    const project = this.projects.get(peer);
    if (method === "ide/project") {
      const { folder, trusted } = parse(hostNotifications[method]);
      this.projects.set(peer, {
        activeFile: null,
        kept: [],
        ...project,
        peer,
        folder,
        root: realFolder(folder),
      });
      this.onTrust(realFolder(folder), trusted);
    } else if (project && method === "ide/activeFile") {
      project.activeFile = parse(hostNotifications[method]).path;
      for (const [view] of this.viewsOf(project)) this.greet(project, view);
    } else if (project && (method === "ide/addToChat" || method === "ide/showSession")) {
      const payload = parse<z.infer<(typeof hostNotifications)[typeof method]>>(hostNotifications[method]);
      project.kept.push((view) => void view.notify(method, payload));
      const toolWindow = this.viewsOf(project).findLast(([, { kind }]) => kind === "toolWindow");
      if (toolWindow) this.greet(project, toolWindow[0]);
    }
  }

  async askFor<M extends HostMethod>(view: Peer, method: M, params: HostParams<M>): Promise<void> {
    const project = this.projectOf(view);
    if (!project) throw new ProblemError("notFound", "This view belongs to no open IDE project.");
    await ask(project, method, { ...params, view: view.channel });
  }

  /** Documents belong to the whole IDE, so any project will do for a folder that none contains. */
  editorFor(cwd: string): Editor | undefined {
    const projects = [...this.projects.values()].sort((a, b) => b.root.length - a.root.length);
    const project = projects.find(({ root }) => contains(root, cwd)) ?? projects[0];
    if (!project) return undefined;
    // The IDE knows a project that it opened through a link by that name only.
    const known = (path: string): string =>
      contains(project.root, path) ? project.folder + path.slice(project.root.length) : path;
    return {
      save: async () => void (await ask(project, "ide/save", {})),
      refresh: async (path) => void (await ask(project, "ide/refresh", { paths: [known(path)] })),
      diagnostics: (path) => ask(project, "ide/diagnostics", { path: known(path) }),
      attention: async (sessionId, title) => void (await ask(project, "ide/attention", { sessionId, title })),
    };
  }

  private greet(project: Project, view: Peer): void {
    void view.notify("ide/activeFile", { path: project.activeFile });
    if (this.views.get(view)?.kind === "toolWindow") for (const deliver of project.kept.splice(0)) deliver(view);
  }

  private projectOf(view: Peer): Project | undefined {
    return [...this.projects.values()].find(({ folder }) => folder === this.views.get(view)?.project);
  }

  private viewsOf({ folder }: Project): [Peer, IdeView][] {
    return [...this.views].filter(([, { project }]) => project === folder);
  }
}

async function ask<M extends HostMethod>({ peer }: Project, method: M, params: HostParams<M>): Promise<HostResult<M>> {
  const cancel = new CancellationTokenSource();
  const late = Promise.withResolvers<never>();
  using _limit = setTimeout(() => {
    cancel.cancel();
    late.reject(new ProblemError("busy", "The IDE does not answer. A dialog may be open in it."));
  }, ANSWER_WITHIN_MS);
  const answer = await Promise.race([peer.connection.sendRequest(method, params, cancel.token), late.promise]);
  const schema: z.ZodMiniType = hostRequests[method].result;
  return validate(schema, answer ?? null, `Invalid answer to ${method}`) as HostResult<M>;
}
