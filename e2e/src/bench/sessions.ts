import type { Browser } from "@playwright/test";
import type { Sandbox } from "../harness.ts";
import { storeShortSession } from "../short-sessions.ts";
import { medians, quantile } from "./measure.ts";
import { figure, measured } from "./report.ts";
import { storeSession } from "./transcripts.ts";
import { clickToPainted, inBrowser, paintedWhen } from "./webview.ts";

const FRAME_MS = 1000 / 60;
const FOLDERS = 20;
const VERBS = ["Fix", "Explain", "Refactor", "Test", "Speed up", "Review", "Document"];
const THINGS = ["the retry loop", "cart totals", "login", "the parser", "its cache"];

/** A key's work is its handling and the drawing of its frame, without the wait for the display's tick. */
const TIME_KEYS = `window.keys = []; addEventListener("keydown", () => {
  const start = performance.now();
  let handled;
  addEventListener("input", () => { handled = performance.now(); }, { once: true });
  requestAnimationFrame(() => {
    const frame = performance.now();
    setTimeout(() => keys.push(performance.now() - start - Math.max(0, frame - (handled ?? frame))));
  });
}, true)`;

export const sessionTree = inBrowser(async ({ box, size, scale }, browser, url) => {
  storeMany(box, size);
  const { firstRows, all, work } = await measureTree(browser, url, size);
  const sessions = `${figure(size)} sessions`;
  return [
    { work: `${sessions}: page load to first rows`, unit: "ms", ours: firstRows, goal: 1000 },
    { work: `${sessions}: page load to all rows`, unit: "ms", ours: all, goal: 1000 * scale },
    { work: `${sessions}: filter by title, work per key, p95`, unit: "ms", ours: work, goal: FRAME_MS },
  ];
});

function storeMany(box: Sandbox, count: number): void {
  for (let number = 0; number < count; number++) {
    const title = `${VERBS[number % VERBS.length]} ${THINGS[number % THINGS.length]}, part ${number}`;
    const createdAt = Date.now() - number * 3_600_000;
    storeShortSession(box, title, { folder: `folder-${number % FOLDERS}`, createdAt });
  }
}

async function measureTree(
  browser: Browser,
  url: string,
  count: number,
): Promise<{ firstRows: number; all: number; work: number }> {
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
  const work = quantile(await page.evaluate<number[]>("keys"), 0.95);
  await page.close();
  return { firstRows, all, work };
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
  return [
    {
      work: "Switch between 10 running sessions, click to painted",
      unit: "ms",
      ours,
      floor: measured("a frame", FRAME_MS),
      goal: 50,
    },
  ];
});
