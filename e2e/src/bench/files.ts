import { setTimeout as sleep } from "node:timers/promises";
import { ripgrepPath } from "../../../agent/src/system/ripgrep.ts";
import { finished } from "../harness.ts";
import { gitIn } from "../repository.ts";
import { Watcher } from "../watcher.ts";
import { medians, quantile, timed, toolStep } from "./measure.ts";
import { aFrame, composer, eventToPainted, inBrowser } from "./page.ts";
import { figure, measured } from "./report.ts";
import { sourcePath, sourceText } from "./source.ts";

const QUERIES = ["checkoutdialog", "pay/retry", "src/index.ts", "usrvw12"];

export const manyFiles = inBrowser(async ({ box, model, size }, browser, url) => {
  for (let number = 0; number < size; number++) box.write({ [sourcePath(number)]: sourceText(600, number) });
  box.write({ "README.md": "A quokka lives here." });
  gitIn(box)("init");
  const ripgrep =
    (...args: string[]) =>
    () =>
      timed(() => finished(box.spawn(ripgrepPath(), [...args, "."])));

  const page = await browser.newPage();
  await page.goto(url);
  await composer(page).focus();
  // Nobody types in the moment in which a page is still starting.
  await sleep(700);
  const listed = await eventToPainted(page, "keydown", 'document.querySelector(".suggestions")', () =>
    page.keyboard.press("@"),
  );
  await page.close();

  // The later keys go to the agent alone, since the list on the screen need not change with each of them.
  const keys: number[] = [];
  const completion = await medians(
    {
      listing: ripgrep("--files"),
      async first() {
        const agent = box.stdio();
        await agent.client.request("initialize", {});
        const search = (query: string) => timed(() => agent.client.request("file/search", { cwd: box.project, query }));
        const first = await search("s");
        for (const query of QUERIES)
          for (let end = 1; end <= query.length; end++) keys.push(await search(query.slice(0, end)));
        await agent.kill();
        return first;
      },
    },
    3,
  );

  const chat = await Watcher.create(box.stdio().client, { cwd: box.project });
  const grep = (pattern: string) => () => toolStep(model, chat, "Grep", { pattern, output_mode: "content" });
  const ms = await medians(
    {
      rare: grep("quokka"),
      common: grep("legacy"),
      rareFloor: ripgrep("quokka"),
      commonFloor: ripgrep("-l", "legacy"),
    },
    3,
  );
  const files = `${figure(size)} files`;
  const listing = measured("ripgrep's list", completion.listing);
  const againstRipgrep = (work: string, ours: number, floor: number) => ({
    work: `${files}: ${work}`,
    unit: "ms",
    ours,
    floor: measured("ripgrep", floor),
    goal: 2 * floor,
  });
  const firstGoal = 2 * listing.value + 100;
  return [
    { work: `${files}: \`@\` to painted`, unit: "ms", ours: listed, floor: listing, goal: firstGoal },
    {
      work: `${files}: a first letter, nothing listed yet`,
      unit: "ms",
      ours: completion.first,
      floor: listing,
      goal: firstGoal,
    },
    {
      work: `${files}: later letters, p95`,
      unit: "ms",
      ours: quantile(keys, 0.95),
      floor: aFrame,
      goal: 50,
    },
    againstRipgrep("Grep for a rare word", ms.rare, ms.rareFloor),
    againstRipgrep("Grep for a word in every file", ms.common, ms.commonFloor),
  ];
});
