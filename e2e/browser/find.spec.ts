import { storeSession } from "../src/bench/transcripts.ts";
import { type App, expect, gate, halves, test, violations } from "./fixtures.ts";

const field = (app: App) => app.page.getByRole("textbox", { name: "Find in conversation" });
const count = (app: App) => app.page.locator(".find-count");
const marked = (app: App) => app.conversation.locator("[aria-current]");

/** The text of the current match, if nothing hides it. */
const current = (app: App) =>
  app.page.evaluate(() => {
    const [range] = [...(CSS.highlights.get("current-match") ?? [])] as Range[];
    const box = range?.getClientRects()[0];
    const onTop = box && document.elementFromPoint(box.x + 1, box.y + box.height / 2);
    return onTop?.contains(range?.startContainer ?? null) ? String(range) : undefined;
  });

async function openStored(app: App, title: string) {
  await app.open();
  await app.sessions.getByText(title).click();
  await app.shows(`${title} ends`);
}

async function find(app: App, text: string) {
  await app.page.keyboard.press("ControlOrMeta+f");
  await field(app).fill(text);
}

test("the bar counts, steps and switches, and explains a bad pattern", async ({ app, page, model }) => {
  const pause = gate();
  model.script("A **Cart**, a cart and carts.", { text: halves("Busy", pause.opened, " with one more cart.") });
  await app.open();
  await app.send("My cart");
  await app.answered("carts.");
  await find(app, "a cart");
  await expect.poll(() => page.evaluate(() => CSS.highlights.get("match")?.size)).toBe(1);
  await field(app).fill("carts?");
  await expect(count(app)).toHaveText("No matches");
  await field(app).press("Alt+x");
  await expect(count(app)).toHaveText("1/4");
  await field(app).press("Shift+Enter");
  await expect(count(app)).toHaveText("4/4");
  await expect.poll(() => current(app)).toBe("carts");
  await app.button("Next match").click();
  await expect(marked(app)).toContainText("My cart");

  await field(app).fill("(cart");
  await expect(page.getByRole("alert")).toHaveText(/not a valid regular expression: Unterminated group/);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await violations(page)).toEqual([]);
  }
  await field(app).fill("CART");
  await field(app).press("Alt+w");
  await expect(count(app)).toHaveText("1/3");
  await app.button("Match case").click();
  await expect(count(app)).toHaveText("No matches");
  await app.button("Match case").click();

  await app.send("Go on");
  await app.shows("Busy");
  pause.open();
  await expect(count(app)).toHaveText("1/4");
  await field(app).press("Escape");
  await expect(app.composer).toBeFocused();
  await expect(marked(app)).toHaveCount(0);
  expect(await page.evaluate(() => CSS.highlights.get("match")?.size)).toBe(0);
});

test("a pattern that never ends holds up neither side, and Escape stops no turn", async ({ app, page, model }) => {
  const pause = gate();
  model.script({ text: halves("Working", pause.opened, " to the end") });
  await app.open();
  await app.send(`${"a".repeat(60)}!`);
  await app.shows("Working");
  await find(app, "");
  await app.button("Regular expression").click();
  await field(app).fill("(a+)+$");
  await expect(page.getByRole("alert")).toContainText("takes too long");
  await field(app).press("Escape");
  await find(app, "a");
  await app.conversation.press("Escape");
  await expect(field(app)).toBeHidden();
  pause.open();
  await app.answered("Working to the end");
});

test("a match deep inside a folded row is brought into sight", async ({ app, box, model }) => {
  const lines = (name: string) => Array.from({ length: 300 }, (_, at) => `${name} ${at};\n`).join("");
  box.write({ "old.txt": lines("old") });
  const write = { name: "Write", input: { file_path: "new.txt", content: lines("new") } };
  model.script(
    { reasoning: "A private thought", calls: [{ name: "Read", input: { file_path: "old.txt" } }, write] },
    "Done",
  );
  await app.open();
  await app.chooseMode("Accept edits");
  await app.send("Copy");
  await app.answered("Done");
  for (const text of ["old 250;", "new 222;", "private thought"]) {
    await find(app, text);
    await expect.poll(() => current(app)).toBe(text);
  }
});

test("far back, the reader pages both ways, undisturbed by a running turn", async ({ app, box, model }) => {
  storeSession(box, "Long", 1200);
  box.writeSettings({ models: { "scripted-1": { maxInputTokens: 2_000_000 } } });
  const pause = gate();
  model.script({ text: halves("Live", pause.opened, " and finished") }, "Back at the end");
  await openStored(app, "Long");
  await app.send("Go");
  await app.shows("Live");
  await find(app, "retry 200 work");
  await expect.poll(() => current(app)).toBe("retry 200 work");
  const place = await marked(app).boundingBox();
  pause.open();
  await expect(app.button("Stop")).toBeHidden();
  expect(await marked(app).boundingBox()).toEqual(place);
  await expect(app.conversation).not.toContainText("Live");

  // Reads on, a screen at a time, and notes each question that passes.
  const readUntil = (text: string, by: number) =>
    app.conversation.evaluate(
      async (log, [text, by]) => {
        const seen = new Set<number>();
        while (true) {
          for (const [, turn] of log.textContent.matchAll(/does retry (\d+)/g)) seen.add(Number(turn));
          if (log.textContent.includes(text)) return [...seen].sort((a, b) => a - b);
          log.scrollBy(0, by);
          await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        }
      },
      [text, by] as const,
    );
  await readUntil("retry 180 work", -600);
  const seen = await readUntil("Live and finished", 600);
  expect(seen.slice(-120)).toEqual(Array.from({ length: 120 }, (_, at) => 180 + at));

  await find(app, "retry 3 work");
  await expect.poll(() => current(app)).toBe("retry 3 work");
  await app.button("Jump to the latest").click();
  await expect(app.conversation.getByText("Live and finished")).toBeInViewport();
  await find(app, "retry 50 work");
  await expect.poll(() => current(app)).toBe("retry 50 work");
  await app.send("Once more");
  await app.answered("Back at the end");
  await expect.poll(() => app.distanceFromEnd()).toBe(0);
});

test("a content hit lands on its message, and the session then opens at its end again", async ({ app, page, box }) => {
  storeSession(box, "Long", 5000);
  await app.open();
  await page.getByRole("searchbox").fill("retry 77 work");
  await page.getByText("retry 77 work").click();
  await expect(field(app)).toHaveValue("retry 77 work");
  await expect(marked(app)).toContainText("How does retry 77 work?");
  await expect.poll(() => current(app)).toBe("retry 77 work");
  await expect(count(app)).toHaveText("1/1");

  await app.button("New chat").first().click();
  await page.goBack();
  await app.shows("How does retry 1249 work?");
  await expect.poll(() => app.distanceFromEnd()).toBe(0);
  await expect(field(app)).toBeHidden();
});
