import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { type Browser, chromium, type Page, type Response } from "@playwright/test";
import { chromiumLaunchOptions } from "../chromium.ts";
import { type Bench, medians, quantile, type Suite } from "./measure.ts";
import { wave } from "./peers.ts";
import { figure, measured, type Row, stated } from "./report.ts";
import { longReply } from "./stream.ts";
import { storeSession } from "./transcripts.ts";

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

/** The code for conversations follows the first paint by a moment, which is sooner than anyone can click. */
const prefetched = (page: Page) =>
  page.evaluate(paintedWhen('performance.getEntries().some(({ name }) => name.includes("/conversation-"))'));

/** All that a page fetches unless it is idle. */
async function gzippedLoad(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage();
  const responses: Response[] = [];
  page.on("response", (response) => responses.push(response));
  await page.addInitScript("window.requestIdleCallback = () => {}");
  await page.goto(url);
  await composer(page).waitFor();
  await page.waitForLoadState("networkidle");
  const bodies = await Promise.all(responses.map((response) => response.body()));
  await page.close();
  return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
}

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

export const firstLoad = inBrowser(async (_, browser, url) => {
  const bytes = await gzippedLoad(browser, url);
  const { ours } = await medians({
    async ours() {
      const page = await browser.newPage();
      // Closing the last page and opening this one keep two cores busy for a moment, which is no part of a load.
      await sleep(400);
      await page.addInitScript(`window.ready = ${paintedWhen('document.querySelector("textarea:enabled")')}`);
      await page.goto(url, { waitUntil: "commit" });
      const ready = await page.evaluate<number>("window.ready");
      await page.close();
      return ready;
    },
  });
  return [
    {
      work: "Webview first load, gzip",
      unit: "kB",
      ours: bytes / 1000,
      peer: stated("Wave", 1230),
      floor: stated("React", 67),
      goal: 250,
    },
    { work: "Webview load to ready", unit: "ms", ours, peer: stated("Wave", 759), goal: 250 },
  ];
});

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

/** The p95 of 150 keys. A key's time ends with the next frame, so it includes the wait for the display's beat. */
export async function keyToFrame(page: Page): Promise<number> {
  await page.evaluate(`window.delays = []; window.onkeydown = ({ timeStamp }) =>
    void requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)))`);
  await page.keyboard.type("and then, ".repeat(15), { delay: 47 });
  return quantile(await page.evaluate<number[]>("delays"), 0.95);
}

export async function barePage(browser: Browser): Promise<Page> {
  const page = await browser.newPage();
  await page.setContent(BARE_PAGE);
  await composer(page).focus();
  return page;
}

export const streamingInView = inBrowser(async ({ model, size, scale }, browser, url) => {
  const bare = await barePage(browser);
  const floor = { busy: await busyShare(bare, sleep(1000)), keys: await keyToFrame(bare) };
  await bare.close();

  const page = await browser.newPage();
  await page.goto(url);
  const sent = Promise.withResolvers<void>();
  let typing = true;
  model.script({
    text: (async function* () {
      yield* longReply(size);
      sent.resolve();
      while (typing) yield* longReply(1);
    })(),
  });
  await composer(page).fill("Say a lot");
  await composer(page).press("Enter");
  const busy = await busyShare(page, sent.promise);
  await page.getByText("Retry policy").last().waitFor();
  const keys = await keyToFrame(page);
  typing = false;
  return [
    {
      work: `${figure(size)} deltas: main thread busy`,
      unit: "%",
      ours: busy,
      peer: wave(scale, 60),
      floor: measured("bare page", floor.busy),
      goal: 25,
    },
    {
      work: "As that reply goes on: key to frame, p95",
      unit: "ms",
      ours: keys,
      peer: wave(scale, 23),
      floor: measured("bare page", floor.keys),
      goal: Math.max(11, 2 * floor.keys),
    },
  ];
});

export const longTranscripts = inBrowser(async ({ box }, browser, url) => {
  storeSession(box, "Long", 5000);
  storeSession(box, "Huge", 50_000);
  const open = (title: string) => async (): Promise<number> => {
    const page = await browser.newPage();
    await page.goto(url);
    await prefetched(page);
    // Nobody clicks in the moment in which a page is still starting.
    await sleep(700);
    const took = await clickToPainted(page, title, `${title} ends`);
    await page.close();
    return took;
  };
  const { long, huge } = await medians({ long: open("Long"), huge: open("Huge") });
  return [
    { work: "Open 5,000 messages, click to painted", unit: "ms", ours: long, peer: stated("Wave", 238), goal: 75 },
    { work: "Open 50,000 messages", unit: "ms", ours: huge, floor: measured("5,000 messages", long), goal: 2 * long },
  ];
});
