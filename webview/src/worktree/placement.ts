import { type Params, type Problem, type Result, toProblem } from "@wavedeck/protocol";
import { atom, type PrimitiveAtom } from "jotai";
import { type Host, perHostAndKey } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";

export type Branches = NonNullable<Result<"worktree/branches">>;

interface Choice {
  wanted: boolean;
  base?: string;
}

/** An IDE's user watches the open project, and so expects the work to happen there. */
const defaultChoice = (host: Host): Choice => ({ wanted: !host.ideView });

/** Where the next chat in one folder will work: in the folder itself, or in a worktree made from some branch. */
class Placement {
  /** Null while unknown. Its `branches` are null outside a repository. */
  readonly foundAtom = atom<{ branches?: Branches | null; problem?: Problem } | null>(null);
  readonly choiceAtom: PrimitiveAtom<Choice>;
  /** Cancels the making of a worktree, while that lasts. */
  readonly creatingAtom = atom<AbortController | null>(null);

  constructor(
    private readonly host: Host,
    private readonly cwd: string,
  ) {
    this.choiceAtom = atom(defaultChoice(host));
  }

  async look(signal?: AbortSignal): Promise<void> {
    const found = await this.ask().then(
      (branches) => ({ branches }),
      (error: unknown) => ({ problem: toProblem(error) }),
    );
    if (!signal?.aborted) store.set(this.foundAtom, found);
  }

  /** A message that is sent before the branches are known waits for them, rather than go to the main checkout. */
  async worktree(): Promise<Params<"session/create">["worktree"]> {
    const { wanted, base } = store.get(this.choiceAtom);
    if (!wanted) return undefined;
    const known = store.get(this.foundAtom)?.branches;
    const branches = known === undefined ? await this.ask() : known;
    return branches?.hasCommits ? { base: base ?? branches.current ?? "HEAD" } : undefined;
  }

  async create(params: Params<"session/create">): Promise<Result<"session/create">> {
    const creating = new AbortController();
    store.set(this.creatingAtom, params.worktree ? creating : null);
    try {
      return await this.host.request("session/create", params, creating.signal);
    } finally {
      store.set(this.creatingAtom, null);
    }
  }

  reset(): void {
    store.set(this.choiceAtom, defaultChoice(this.host));
  }

  private ask(): Promise<Branches | null> {
    return this.host.request("worktree/branches", { cwd: this.cwd });
  }
}

export const placementOf = perHostAndKey((host, cwd) => new Placement(host, cwd));
