import type { Browser } from "@playwright/test";
import type { Sandbox } from "../harness.ts";
import { storeShortSession } from "../short-sessions.ts";
import { medians } from "./measure.ts";
import { aFrame, clickToPainted, inBrowser, KEY_GAP_MS, paintedWhen, timeKeys } from "./page.ts";
import { figure } from "./report.ts";
import { storeSession } from "./transcripts.ts";

const FOLDERS = 20;
const VERBS = ["Fix", "Explain", "Refactor", "Test", "Speed up", "Review", "Document"];
const THINGS = ["the retry loop", "cart totals", "login", "the parser", "its cache"];

export const sessionTree = inBrowser(async ({ box, size, scale }, browser, url) => {
  storeMany(box, size);
  const { firstRows, all, work } = await measureTree(browser, url, size);
  const sessions = `${figure(size)} sessions`;
  return [
    { work: `${sessions}: page load to first rows`, unit: "ms", ours: firstRows, goal: 1000 },
    { work: `${sessions}: page load to all rows`, unit: "ms", ours: all, goal: 1000 * scale },
    { work: `${sessions}: filter by title, work per key, p95`, unit: "ms", ours: work, goal: aFrame.value },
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
  const { work } = await timeKeys(page, async () => {
    for (const text of ["retry", "part 12", "explain the", "no such", "e cache", "Review log"]) {
      await page.keyboard.type(text, { delay: KEY_GAP_MS });
      for (const _ of text) await page.keyboard.press("Backspace", { delay: KEY_GAP_MS });
    }
  });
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
      floor: aFrame,
      goal: 50,
    },
  ];
});
