import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { Browser, Page, Response } from "@playwright/test";
import { medians } from "./measure.ts";
import { barePage, busyShare, clickToPainted, composer, inBrowser, KEY_GAP_MS, paintedWhen, timeKeys } from "./page.ts";
import { wave } from "./peers.ts";
import { figure, measured, stated } from "./report.ts";
import { DELTA_LENGTH, longReply, markdown } from "./stream.ts";
import { storeSession } from "./transcripts.ts";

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

const TIMED_DELTAS = 5000;

const typeWords = (page: Page) =>
  timeKeys(page, () => page.keyboard.type("and then, ".repeat(15), { delay: KEY_GAP_MS }));

export const streamingInView = inBrowser(async ({ model, size, scale }, browser, url) => {
  const bare = await barePage(browser);
  const floor = { busy: await busyShare(bare, sleep(1000)), keys: await typeWords(bare) };
  await bare.close();

  const page = await browser.newPage();
  await page.goto(url);
  const [drawn, sent] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  let typing = true;
  model.script({
    text: (async function* () {
      // The end of a reply costs the most, so only that is paced and timed.
      yield `${markdown((size - TIMED_DELTAS) * DELTA_LENGTH)}Here it goes on.\n\n`;
      await drawn.promise;
      yield* longReply(TIMED_DELTAS);
      sent.resolve();
      while (typing) yield* longReply(1);
    })(),
  });
  await composer(page).fill("Say a lot");
  await composer(page).press("Enter");
  await page.getByText("Here it goes on.").waitFor();
  // Colouring all that arrived at once takes a while.
  for (let look = 0; look < 20; look++) if ((await busyShare(page, sleep(500))) < 10) break;
  drawn.resolve();
  const busy = await busyShare(page, sent.promise);
  const keys = await typeWords(page);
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
      ours: keys.toFrame,
      peer: wave(scale, 23),
      floor: measured("bare page", floor.keys.toFrame),
      goal: 11,
    },
    {
      work: "The same, less the wait for the display",
      unit: "ms",
      ours: keys.work,
      floor: measured("bare page", floor.keys.work),
      goal: 11,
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
  const { long, huge } = await medians({ long: open("Long"), huge: open("Huge") }, 7);
  return [
    { work: "Open 5,000 messages, click to painted", unit: "ms", ours: long, peer: stated("Wave", 238), goal: 75 },
    { work: "Open 50,000 messages", unit: "ms", ours: huge, floor: measured("5,000 messages", long), goal: 2 * long },
  ];
});
