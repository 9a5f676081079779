import { type ProblemCode, ProblemError } from "@wavedeck/protocol";

export class ContextOverflow extends ProblemError {
  constructor(
    message: string,
    /** The model's window in tokens, when the server states it. */
    readonly limit?: number,
  ) {
    super("contextOverflow", message);
  }
}

/** A problem that may pass by itself. */
export class Setback extends ProblemError {
  constructor(
    code: ProblemCode,
    message: string,
    /** How many more attempts it deserves. */
    readonly retries: number,
    /** The wait that the server asked for, in milliseconds. */
    readonly wait?: number,
  ) {
    super(code, message);
  }
}

/** For failures that are likely to last, or that take long to happen. */
export const FEW_RETRIES = 2;
export const MANY_RETRIES = 5;

/** A server's refusal as it arrived. It may hold the key, so only `diagnose` puts it into words. */
export class Rejection extends Error {
  constructor(
    readonly status: number,
    readonly body: string,
    /** From `Retry-After`, in milliseconds. */
    readonly wait?: number,
  ) {
    super(`The server answered ${status}.`);
  }

  /** For an error that comes with status 200, inside the stream or in place of the reply. */
  static within(error: unknown): Rejection {
    const body = JSON.stringify(error);
    const stated = /"(?:code|status|status_code)":"?([45]\d\d)\b/.exec(body)?.[1];
    const implied = impliedStatuses.find(([pattern]) => pattern.test(body))?.[1];
    return new Rejection(Number(stated ?? implied ?? 500), body);
  }
}

const impliedStatuses: [RegExp, number][] = [
  [/rate_limit|insufficient_quota/, 429],
  [/authentication_error|invalid_api_key/, 401],
  [/unexpected endpoint/i, 404],
  [/"invalid_\w+"|_policy/, 400],
];
