import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { bareAgent } from "./floors.ts";
import { medians, quantile, timed } from "./measure.ts";
import { aFrame, barePage, composer, eventToPainted, inBrowser } from "./page.ts";
import { figure, measured, type Row } from "./report.ts";
import { sourceText } from "./source.ts";

const paste = (page: Page): Promise<number> =>
  eventToPainted(page, "keydown", 'document.querySelector("textarea").textLength > 0', () =>
    page.keyboard.press("ControlOrMeta+v"),
  );

const key = (page: Page): Promise<number> => eventToPainted(page, "keydown", "true", () => page.keyboard.press("x"));

/** `size` kB of code, pasted from the clipboard. */
export const largePaste = inBrowser(async ({ box, model, size }, browser, url) => {
  box.writeSettings({ maxInputTokens: 10_000_000 });
  const text = sourceText(size * 1000);
  const copier = await browser.newPage({ permissions: ["clipboard-write"] });
  await copier.goto(url);
  await copier.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  await copier.close();

  const after = { keys: [] as number[], bareKeys: [] as number[], sent: [] as number[], shown: [] as number[] };
  const [bare, { client }] = [bareAgent(box), box.stdio()];
  const ms = await medians(
    {
      async pasted() {
        const page = await browser.newPage();
        await page.goto(url);
        await page.getByRole("button", { name: "New chat" }).first().click();
        await composer(page).focus();
        const took = await paste(page);
        for (let count = 0; count < 5; count++) after.keys.push(await key(page));
        const [asked, start] = [model.request(model.requests.length), Date.now()];
        const shown = 'document.querySelector(".user-message")';
        after.shown.push(await eventToPainted(page, "keydown", shown, () => page.keyboard.press("Enter")));
        after.sent.push((await asked).at - start);
        await page.getByText("OK", { exact: true }).waitFor();
        await page.close();
        return took;
      },
      async barePasted() {
        const page = await barePage(browser);
        const took = await paste(page);
        for (let count = 0; count < 5; count++) after.bareKeys.push(await key(page));
        await page.close();
        return took;
      },
      async bareSent() {
        const start = Date.now();
        await bare.turn(text);
        return (model.requests.at(-1)?.at ?? Number.NaN) - start;
      },
      saved: () => timed(() => client.request("draft/set", { key: "bench", prompt: { text } })),
      written: () =>
        timed(async () => writeFileSync(join(box.root, "draft"), JSON.stringify({ text }), { flush: true })),
    },
    3,
  );
  const row = (work: string, ours: number, name: string, floor: number, slack = 0): Row => ({
    work: `A ${figure(size)} kB paste: ${work}`,
    unit: "ms",
    ours,
    floor: measured(name, floor),
    goal: Math.max(2 * floor, slack),
  });
  const median = (values: number[]): number => quantile(values, 0.5);
  return [
    row("paste to painted", ms.pasted, "bare page", ms.barePasted, 100),
    row("a later key to frame", median(after.keys), "bare page", median(after.bareKeys), 50),
    row("saving the draft", ms.saved, "a flushed write", ms.written, 50),
    row("Enter to request", median(after.sent), "bare agent", ms.bareSent, 100),
    row("Enter to painted", median(after.shown), aFrame.name, aFrame.value, 100),
  ];
});
