import { accountAt } from "../settings/account.ts";
import type { Settings } from "../settings/settings.ts";

const HOUR_MS = 3_600_000;

const followers = new Set<() => Settings>();
let hourly: NodeJS.Timeout | undefined;
let fetching: AbortController | undefined;

/** Fetches the managed settings now and every hour, in the background and once for all who follow. Returns the way to stop. */
export function followPolicy(current: () => Settings): () => void {
  followers.add(current);
  hourly ??= setInterval(() => [...followers].some((follower) => refresh(follower())), HOUR_MS).unref();
  refresh(current());
  return () => {
    followers.delete(current);
    if (followers.size > 0) return;
    clearInterval(hourly);
    hourly = undefined;
    fetching?.abort();
  };
}

/** False if there is no login to fetch them with. */
function refresh({ server }: Settings): boolean {
  if (!server || !accountAt(server.baseURL)) return false;
  if (fetching && !fetching.signal.aborted) return true;
  const attempt = new AbortController();
  fetching = attempt;
  void import("./policy.ts")
    // A program's own `fetch` could answer 404, and so end the policy for every process.
    .then(({ fetchPolicy }) => fetchPolicy({ ...server, fetch: undefined }, attempt.signal))
    // The cached policy stays in force.
    .catch(() => {})
    .finally(() => attempt.abort());
  return true;
}
