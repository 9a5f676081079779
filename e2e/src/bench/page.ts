import { type Browser, chromium, type Page } from "@playwright/test";
import { chromiumLaunchOptions } from "../chromium.ts";
import { type Bench, quantile, type Suite } from "./measure.ts";
import { measured, type Row } from "./report.ts";

export const aFrame = measured("a frame", 1000 / 60);

/** Out of step with the display, so that keys fall on every part of a frame. */
export const KEY_GAP_MS = 47;

export const inBrowser =
  (measure: (bench: Bench, browser: Browser, url: string) => Promise<Row[]>): Suite =>
  async (bench) => {
    const { url } = await bench.box.serve({ folder: bench.box.project });
    const browser = await chromium.launch(chromiumLaunchOptions());
    try {
      return await measure(bench, browser, url);
    } finally {
      await browser.close();
    }
  };

export const composer = (page: Page) => page.getByRole("textbox", { name: "Message" });

/** Page scripts are texts because tsx adds helpers to functions, which the page does not have. */
export const paintedWhen = (condition: string): string => `new Promise((resolve) => {
  const check = () => (${condition}) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check);
  requestAnimationFrame(check);
})`;

/** From the event that `cause` brings about until the condition holds on the screen. */
export async function eventToPainted(
  page: Page,
  event: string,
  condition: string,
  cause: () => Promise<void>,
): Promise<number> {
  await page.evaluate(`void (window.took = new Promise((resolve) => addEventListener("${event}", async ({ timeStamp }) =>
    resolve(await ${paintedWhen(condition)} - timeStamp), { once: true, capture: true })))`);
  await cause();
  return page.evaluate<number>("window.took");
}

/** From pressing a session's row until the text is on the screen. */
export async function clickToPainted(page: Page, title: string, text: string): Promise<number> {
  await page.getByRole("navigation", { name: "Sessions" }).getByText(title).hover();
  return eventToPainted(page, "pointerdown", `document.body.textContent.includes("${text}")`, async () => {
    await page.mouse.down();
    await page.mouse.up();
  });
}

/** The least that a streaming page can do: one text node changes at the pace of our batches. */
const BARE_PAGE = `<p>0</p><textarea aria-label="Message"></textarea><script>
  setInterval(() => document.querySelector("p").firstChild.data++, 60);
</script>`;

/** The share of the time, in percent, for which the page's main thread works until `done`. */
export async function busyShare(page: Page, done: Promise<unknown>): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const clocks = async (): Promise<{ busy: number; now: number }> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const metric = (wanted: string): number => metrics.find(({ name }) => name === wanted)?.value ?? Number.NaN;
    return { busy: metric("TaskDuration"), now: metric("Timestamp") };
  };
  const before = await clocks();
  await done;
  const after = await clocks();
  return (100 * (after.busy - before.busy)) / (after.now - before.now);
}

export async function barePage(browser: Browser): Promise<Page> {
  const page = await browser.newPage();
  await page.setContent(BARE_PAGE);
  await composer(page).focus();
  return page;
}

/** The p95 of the keys that `type` presses: until the next frame is drawn, and the same less the wait for it to begin. */
export async function timeKeys(page: Page, type: () => Promise<void>): Promise<{ toFrame: number; work: number }> {
  await page.evaluate(`window.keys = { toFrame: [], work: [] }; addEventListener("keydown", ({ timeStamp }) => {
    let handled;
    addEventListener("input", () => { handled = performance.now(); }, { once: true });
    requestAnimationFrame(() => {
      const waited = handled ? performance.now() - handled : 0;
      setTimeout(() => {
        keys.toFrame.push(performance.now() - timeStamp);
        keys.work.push(performance.now() - timeStamp - waited);
      });
    });
  }, true)`);
  await type();
  const { toFrame, work } = await page.evaluate<{ toFrame: number[]; work: number[] }>("keys");
  return { toFrame: quantile(toFrame, 0.95), work: quantile(work, 0.95) };
}
