import { expect, test } from "vitest";
import { Feed } from "../../src/sessions/feed.ts";

const newFeed = () =>
  new Feed(
    () => ({}),
    () => ({ data: [], nextCursor: null }),
  );

test("deltas are coalesced", async () => {
  const feed = newFeed();
  const batches = [];
  feed.attach((_, events) => void batches.push(events));
  feed.show({ type: "text", id: "a", text: "" });
  for (const piece of "abc") feed.append("a", piece);
  await expect
    .poll(() => batches)
    .toEqual([
      [
        { type: "item", item: { type: "text", id: "a", text: "" } },
        { type: "append", id: "a", text: "abc" },
      ],
    ]);
});

test("a view that stops reading holds nobody up, and later gets a snapshot instead of the backlog", async () => {
  const feed = newFeed();
  const batches = [];
  let resume: () => void;
  feed.attach((_, events) => {
    batches.push(events);
    return new Promise((resolve) => {
      resume = resolve;
    });
  });
  feed.show({ type: "shell", id: "a", command: "yes", status: "running", text: "" });
  await expect.poll(() => batches.length).toBe(1);
  for (let n = 0; n < 1000; n++) feed.append("a", "y".repeat(10_000));
  feed.append("a", "END");
  resume();
  await expect.poll(() => batches.length).toBe(2);
  const [{ type, snapshot }] = batches[1];
  expect(type).toBe("reset");
  expect(snapshot.page.data[0].text).toMatch(/^y{1,200000}END$/);
});
