import type { Browser } from "@playwright/test";
import type { Sandbox } from "../harness.ts";
import { storeShortSession } from "../short-sessions.ts";
import { figure, medians, quantile, type Row } from "./measure.ts";
import { storeSession } from "./transcripts.ts";
import { clickToPainted, inBrowser, paintedWhen } from "./webview.ts";

const FRAME_MS = 1000 / 60;
const FOLDERS = 20;
const VERBS = ["Fix", "Explain", "Refactor", "Test", "Speed up", "Review", "Document"];
const THINGS = ["the retry loop", "cart totals", "login", "the parser", "its cache"];

/** A key's work is its handling and the drawing of its frame. Its delay also has the wait for the display's next tick. */
const TIME_KEYS = `window.keys = []; addEventListener("keydown", ({ timeStamp }) => {
  const start = performance.now();
  let handled;
  addEventListener("input", () => { handled = performance.now(); }, { once: true });
  requestAnimationFrame(() => {
    const frame = performance.now();
    setTimeout(() => {
      const end = performance.now();
      keys.push({ work: end - start - Math.max(0, frame - (handled ?? frame)), delay: end - timeStamp });
    });
  });
}, true)`;

export const sessionTree = inBrowser(async ({ box }, browser, url) => {
  storeMany(box, 0, 2000);
  const few = await measureTree(browser, url, 2000);
  storeMany(box, 2000, 20_000);
  const many = await measureTree(browser, url, 20_000);
  const filtering = (count: string, { work, delay, firstRows, all }: typeof few): Row => ({
    work: `Filter ${count} sessions by title, work per key, p95`,
    unit: "ms",
    ours: work,
    goal: FRAME_MS,
    beside: `key to frame ${figure(delay)}; after page load, first rows ${figure(firstRows)}, all ${figure(all)}`,
  });
  return [
    filtering("2,000", few),
    filtering("20,000", many),
    {
      work: "List 20,000 sessions in the tree",
      unit: "ms",
      ours: many.all,
      goal: 10 * few.all,
      beside: `2,000 sessions ${figure(few.all)}`,
    },
  ];
});

function storeMany(box: Sandbox, from: number, to: number): void {
  for (let number = from; number < to; number++) {
    const title = `${VERBS[number % VERBS.length]} ${THINGS[number % THINGS.length]}, part ${number}`;
    const createdAt = Date.now() - number * 3_600_000;
    storeShortSession(box, title, { folder: `folder-${number % FOLDERS}`, createdAt });
  }
}

async function measureTree(
  browser: Browser,
  url: string,
  count: number,
): Promise<{ firstRows: number; all: number; work: number; delay: number }> {
  const page = await browser.newPage();
  const rows = 'Number(document.querySelector(".session-tree li")?.ariaSetSize)';
  await page.addInitScript(
    `window.listed = Promise.all([${paintedWhen(`${rows} > 0`)}, ${paintedWhen(`${rows} === ${count + FOLDERS}`)}])`,
  );
  await page.goto(url, { waitUntil: "commit" });
  const [firstRows, all] = await page.evaluate<[number, number]>("window.listed");

  await page.getByRole("searchbox").focus();
  await page.evaluate(TIME_KEYS);
  for (const text of ["retry", "part 12", "explain the", "no such", "e cache", "Review log"]) {
    await page.keyboard.type(text, { delay: 47 });
    for (const _ of text) await page.keyboard.press("Backspace", { delay: 47 });
  }
  const p95 = async (name: string): Promise<number> =>
    quantile(await page.evaluate<number[]>(`keys.map((key) => key.${name})`), 0.95);
  const [work, delay] = [await p95("work"), await p95("delay")];
  await page.close();
  return { firstRows, all, work, delay };
}

export const switching = inBrowser(async ({ box, model }, browser, url) => {
  const titles = Array.from({ length: 10 }, (_, number) => `Live ${number}`);
  for (const title of titles) storeSession(box, title, 400);
  const page = await browser.newPage();
  await page.goto(url);
  for (const title of titles) {
    model.script({ text: `${title} is working`, hold: new Promise(() => {}) });
    await clickToPainted(page, title, `${title} ends`);
    await page.getByRole("textbox", { name: "Message" }).fill("Keep going");
    await page.keyboard.press("Enter");
    await page.getByText(`${title} is working`).waitFor();
  }
  let turn = 0;
  const next = (): Promise<number> => {
    const title = `Live ${turn++ % titles.length}`;
    return clickToPainted(page, title, `${title} is working`);
  };
  const { ours } = await medians({ ours: next }, 21);
  return [{ work: "Switch between 10 running sessions, click to painted", unit: "ms", ours, goal: 50, beside: "" }];
});
