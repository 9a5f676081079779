import { CancellationTokenSource, type Disposable, ErrorCodes, ResponseError } from "vscode-jsonrpc";
import type { Method, Notification, Params, Payload, Result } from "./methods.ts";
import { type ProblemCode, ProblemError } from "./problem.ts";
import { Wire } from "./wire.ts";

/** The typed calling side of a wire. It needs the schemas' types only, so a view never loads zod. */
export class Client extends Wire {
  /** Rejects with a `ProblemError`. */
  request<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
    return this.call(method, params, signal);
  }

  protected async call<R>(method: string, params: object, signal?: AbortSignal): Promise<R> {
    const source = new CancellationTokenSource();
    const cancel = (): void => source.cancel();
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await this.connection.sendRequest<R>(method, params, source.token);
    } catch (error) {
      throw new ProblemError(problemCodeOf(error), (error as Error).message);
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  on<N extends Notification>(method: N, listener: (payload: Payload<N>) => void): Disposable {
    return this.connection.onNotification(method, listener);
  }
}

function problemCodeOf(error: unknown): ProblemCode {
  if (!(error instanceof ResponseError) || error.code === ErrorCodes.PendingResponseRejected) return "disconnected";
  return (error.data as { problem?: ProblemCode } | undefined)?.problem ?? "internal";
}
