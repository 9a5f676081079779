import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { followPolicy } from "../../src/organisation/follow.ts";
import { accountPath } from "../../src/settings/account.ts";
import { freshFolders, textOf, trusted, write } from "./support.ts";

freshFolders();

test("managed settings are fetched once for all sessions, then hourly, and never by a program's fetch", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  write(accountPath(), { SSO_TOKEN: "token-0123456789" });
  const sent = [];
  const server = createServer(({ headers }, response) => {
    sent.push([headers.authorization, headers["if-none-match"]]);
    response.end(JSON.stringify({ checksum: `c${sent.length}`, settings: { language: `round ${sent.length}` } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const fetch = async () => new Response(null, { status: 404 });
  const current = () => trusted({ serverUrl: `http://127.0.0.1:${server.address().port}`, fetch });
  const leaving = [followPolicy(current), followPolicy(current)];
  await expect.poll(() => current().language, { timeout: 15_000 }).toBe("round 1");
  vi.advanceTimersByTime(3_600_000);
  await expect.poll(() => textOf("managed"), { timeout: 15_000 }).toContain("round 2");
  for (const leave of leaving) leave();
  expect(vi.getTimerCount()).toBe(0);
  expect(sent).toEqual([
    ["Bearer token-0123456789", undefined],
    ["Bearer token-0123456789", "c1"],
  ]);
});
