import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { type Browser, chromium, type Page, type Response } from "@playwright/test";
import { chromiumLaunchOptions } from "../chromium.ts";
import { type Bench, figure, medians, quantile, type Row, type Suite } from "./measure.ts";
import { LAST_WORD, longReply } from "./stream.ts";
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

const composer = (page: Page) => page.getByRole("textbox", { name: "Message" });

/** Page scripts are texts because tsx adds helpers to functions, which the page does not have. */
export const paintedWhen = (condition: string): string => `new Promise((resolve) => {
  const check = () => (${condition}) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check);
  requestAnimationFrame(check);
})`;

/** The code for conversations follows the first paint by a moment, which is sooner than anyone can click. */
const prefetched = (page: Page) =>
  page.evaluate(paintedWhen('performance.getEntries().some(({ name }) => name.includes("/conversation-"))'));

async function gzipped(responses: Response[]): Promise<number> {
  const bodies = await Promise.all(responses.map((response) => response.body()));
  return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
}

/** From pressing a session's row until the text is on the screen. */
export async function clickToPainted(page: Page, title: string, text: string): Promise<number> {
  await page.getByRole("navigation", { name: "Sessions" }).getByText(title).hover();
  await page.evaluate(`void (window.took = new Promise((resolve) => addEventListener("pointerdown", async ({ timeStamp }) =>
    resolve(await ${paintedWhen(`document.body.textContent.includes("${text}")`)} - timeStamp), { once: true })))`);
  await page.mouse.down();
  await page.mouse.up();
  return page.evaluate<number>("window.took");
}

export const firstLoad = inBrowser(async (_, browser, url) => {
  let [bytes, withPrefetch] = [0, 0];
  const { ours } = await medians({
    async ours() {
      const page = await browser.newPage();
      // Closing the last page and opening this one keep two cores busy for a moment, which is no part of a load.
      await sleep(400);
      const responses: Response[] = [];
      page.on("response", (response) => responses.push(response));
      await page.addInitScript(`window.ready = ${paintedWhen('document.querySelector("textarea:enabled")')}`);
      await page.goto(url, { waitUntil: "commit" });
      const ready = await page.evaluate<number>("window.ready");
      const inTime = await page.evaluate<string[]>(`performance.getEntries()
        .filter((entry) => entry.responseEnd <= ${ready}).map((entry) => entry.name)`);
      await prefetched(page);
      bytes = await gzipped(responses.filter((response) => inTime.includes(response.url())));
      withPrefetch = await gzipped(responses);
      await page.close();
      return ready;
    },
  });
  return [
    {
      work: "Webview first load, gzip",
      unit: "kB",
      ours: bytes / 1000,
      goal: 250,
      beside: `${figure(withPrefetch / 1000)} with what loads while idle; Wave 1,230 (stated)`,
    },
    { work: "Webview load to ready", unit: "ms", ours, goal: 250, beside: "Wave 759 (stated)" },
  ];
});

/** The least that a streaming page can do: one text node changes at the pace of our batches, for about as long as the reply takes. */
const BARE_PAGE = `<p>0</p><textarea aria-label="Message"></textarea><script>
  const stream = () => new Promise((resolve) => {
    const timer = setInterval(() => document.querySelector("p").firstChild.data++, 40);
    setTimeout(() => resolve(clearInterval(timer)), 5000);
  });
</script>`;

/** Types until `done`. A key's time ends with the next frame, so it includes the wait for the display's beat. */
async function keyToFrame(page: Page, done: Promise<unknown>): Promise<number[]> {
  await page.evaluate(`window.delays = []; window.onkeydown = ({ timeStamp }) =>
    void requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)))`);
  let streaming = true;
  void done.then(() => {
    streaming = false;
  });
  while (streaming) await page.keyboard.type("and then ", { delay: 47 });
  return page.evaluate<number[]>("delays");
}

export const streamingInView = inBrowser(async ({ model }, browser, url) => {
  const page = await browser.newPage();
  await page.goto(url);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  const clocks = async (): Promise<{ busy: number; now: number }> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const metric = (wanted: string): number => metrics.find(({ name }) => name === wanted)?.value ?? Number.NaN;
    return { busy: metric("TaskDuration"), now: metric("Timestamp") };
  };
  /** Resolves when the model has sent its last word. */
  const startReply = async (): Promise<{ sent: Promise<void> }> => {
    let finish = (): void => {};
    const sent = new Promise<void>((resolve) => {
      finish = resolve;
    });
    model.script({
      text: (async function* () {
        yield* longReply();
        finish();
      })(),
    });
    await composer(page).fill("Say a lot");
    await composer(page).press("Enter");
    return { sent };
  };

  const first = await startReply();
  const before = await clocks();
  await first.sent;
  const after = await clocks();
  await page.getByText(LAST_WORD).waitFor();

  const busy = (100 * (after.busy - before.busy)) / (after.now - before.now);

  const bare = await browser.newPage();
  await bare.setContent(BARE_PAGE);
  await composer(bare).focus();
  const delays = { ours: [] as number[], floor: [] as number[] };
  for (let round = 0; round < 3; round++) {
    delays.ours.push(...(await keyToFrame(page, (await startReply()).sent)));
    await page.getByRole("button", { name: "Stop" }).waitFor({ state: "hidden" });
    delays.floor.push(...(await keyToFrame(bare, bare.evaluate("stream()"))));
  }
  const [ours, floor] = [quantile(delays.ours, 0.95), quantile(delays.floor, 0.95)];
  return [
    { work: "5,000 deltas: main thread busy", unit: "%", ours: busy, goal: 25, beside: "Wave 60 (stated)" },
    {
      work: "5,000 deltas: key to frame, p95",
      unit: "ms",
      ours,
      goal: Math.max(11, 2 * floor),
      beside: `a bare page ${figure(floor)}; Wave 23 (stated)`,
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
    { work: "Open 5,000 messages, click to painted", unit: "ms", ours: long, goal: 75, beside: "Wave 238 (stated)" },
    { work: "Open 50,000 messages", unit: "ms", ours: huge, goal: 2 * long, beside: `5,000 messages ${figure(long)}` },
  ];
});
