import "vscode-jsonrpc/node";
import { type Item, type SessionEvent, Wire } from "@wavedeck/protocol";
import { expect, test } from "vitest";
import { Host } from "../rpc/host.ts";
import { store } from "../rpc/store.ts";
import { LIVE_OUTPUT_TAIL, Rows } from "./rows.ts";
import { Session } from "./session.ts";

const text = (id: string, content = id): Item => ({ type: "text", id, text: content });
const texts = (rows: Rows) =>
  store.get(rows.listAtom).map(({ itemAtom }) => (store.get(itemAtom) as { text: string }).text);

test("batches that race the snapshot are applied exactly once", async () => {
  const host = new Host("test", async (receive) => {
    const agent = new Wire(receive);
    const emit = (seq: number, event: SessionEvent) =>
      agent.connection.sendNotification("session/events", { sessionId: "s", seq, events: [event] });
    agent.connection.onRequest("initialize", () => ({}));
    agent.connection.onRequest("session/attach", async () => {
      await emit(7, { type: "append", id: "a", text: " two" });
      await emit(8, { type: "append", id: "a", text: " three" });
      return { seq: 7, state: {}, page: { data: [text("a", "one two")], nextCursor: null } };
    });
    return { send: (message) => agent.receive(message), close: () => {}, closed: new Promise(() => {}) };
  });
  const session = new Session(host, "s");
  session.watch();
  void host.stayConnected();
  await expect.poll(() => texts(session.rows)).toEqual(["one two three"]);
});

test("a delta changes its row and not the list", () => {
  const rows = new Rows();
  rows.put(text("a"));
  const list = store.get(rows.listAtom);
  rows.append("a", "!");
  expect(store.get(rows.listAtom)).toBe(list);
  expect(texts(rows)).toEqual(["a!"]);
});

test("only the tail of live output is kept", () => {
  const rows = new Rows();
  rows.put({ type: "shell", id: "a", command: "yes", status: "running", text: "" });
  rows.append("a", `${"y".repeat(LIVE_OUTPUT_TAIL)}end`);
  expect(texts(rows)[0]).toHaveLength(LIVE_OUTPUT_TAIL);
  expect(texts(rows)[0]).toMatch(/end$/);
});

test("a new snapshot keeps older pages only if it joins up with them", () => {
  const rows = new Rows();
  rows.showNewest({ data: [text("c"), text("d")], nextCursor: "before c" });
  rows.prepend({ data: [text("b")], nextCursor: "before b" });
  rows.showNewest({ data: [text("c"), text("e")], nextCursor: "before c" });
  expect([texts(rows), store.get(rows.cursorAtom)]).toEqual([["b", "c", "e"], "before b"]);
  rows.showNewest({ data: [text("x")], nextCursor: "before x" });
  expect([texts(rows), store.get(rows.cursorAtom)]).toEqual([["x"], "before x"]);
});

test("a stretch from far back joins the live rows only once no gap is left", () => {
  const [live, past] = [new Rows(), new Rows()];
  live.showNewest({ data: [text("d"), text("e", "live")], nextCursor: "before d" });
  past.prepend({ data: [text("a")], nextCursor: "before a" });
  past.extend([text("b")], "after b");
  expect([live.joinAfter(past), texts(live)]).toEqual([false, ["d", "live"]]);
  past.extend([text("c"), text("d"), text("e", "stale")], "after e");
  expect([live.joinAfter(past), texts(live)]).toEqual([true, ["a", "b", "c", "d", "live"]]);
  expect(store.get(live.cursorAtom)).toBe("before a");
});
