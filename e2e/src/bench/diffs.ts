import { join } from "node:path";
import { finished } from "../harness.ts";
import { medians, quantile, timed } from "./measure.ts";
import { composer, eventToPainted, inBrowser, paintedWhen } from "./page.ts";
import { measured, type Row } from "./report.ts";
import { sourceText } from "./source.ts";

/** A rename that changes most lines of a file, so that the diff has `size` MB. */
export const largeDiff = inBrowser(async ({ box, model, size }, browser, url) => {
  const before = sourceText((size * 1e6) / 2);
  box.write({ before, after: before.replaceAll("legacy", "modern") }, box.root);
  const input = { file_path: "big.ts", old_string: "legacy", new_string: "modern", replace_all: true };
  const reviews: number[] = [];
  const { approval, git } = await medians(
    {
      git: () =>
        timed(() =>
          finished(box.spawn("git", ["diff", "--no-index", join(box.root, "before"), join(box.root, "after")])),
        ),
      async approval() {
        box.write({ "big.ts": before });
        const page = await browser.newPage();
        await page.goto(url);
        await page.getByRole("button", { name: "New chat" }).first().click();
        await composer(page).fill("Rename it");
        model.script({ calls: [{ name: "Edit", input }] }, "Renamed.");
        const asked = model.request(model.requests.length);
        const painted = page.evaluate<number>(
          `${paintedWhen('document.querySelector(".ask .diff-line")')}.then(Date.now)`,
        );
        await composer(page).press("Enter");
        const took = (await painted) - (await asked).at;
        await page.getByRole("button", { name: "Allow once" }).click();
        const changes = page.getByRole("button", { name: "Changes: 1 file" });
        await Promise.all([changes.waitFor(), page.getByText("Renamed.").waitFor()]);
        const shown = 'document.querySelector(".changes-hunks .diff-line")';
        reviews.push(await eventToPainted(page, "pointerdown", shown, () => changes.click()));
        await page.close();
        return took;
      },
    },
    3,
  );
  const row = (work: string, ours: number): Row => ({
    work: `A ${size} MB diff: ${work}`,
    unit: "ms",
    ours,
    floor: measured("git diff", git),
    goal: 2 * git + 250,
  });
  return [
    row("the model's call to the approval painted", approval),
    row("click to the review painted", quantile(reviews.slice(1), 0.5)),
  ];
});
