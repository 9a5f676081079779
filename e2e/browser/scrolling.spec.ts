import { storeSession } from "../src/bench/transcripts.ts";
import { type App, bash, expect, gate, halves, test } from "./fixtures.ts";

const paragraphs = (name: string) => Array.from({ length: 60 }, (_, at) => `${name} paragraph ${at}.\n\n`).join("");
const topOf = async (app: App, text: string) => (await app.conversation.getByText(text).boundingBox())?.y;

test("the view follows a reply until the reader scrolls away", async ({ app, model }) => {
  const pause = gate();
  model.script({ text: halves(paragraphs("Early"), pause.opened, paragraphs("Late")), calls: [bash("touch made")] });
  await app.open();
  await app.send("Talk");
  await expect(app.conversation.getByText("Early paragraph 59.")).toBeInViewport();
  await app.conversation.evaluate((log) => log.scrollBy(0, -400));
  await expect(app.button("Jump to the latest")).toBeVisible();
  const before = await topOf(app, "Early paragraph 30.");

  pause.open();
  await expect(app.button("Allow once")).toBeVisible();
  await app.shows("Late paragraph 59.");
  expect(await topOf(app, "Early paragraph 30.")).toBe(before);
  await app.button("Jump to the latest").click();
  await expect.poll(() => app.distanceFromEnd()).toBe(0);

  await app.composer.fill("a\ntaller\ncomposer\nkeeps\nthe end in view");
  await expect.poll(() => app.distanceFromEnd()).toBe(0);
  await expect(app.button("Jump to the latest")).toBeHidden();
});

test("a long conversation opens at its end, and older pages arrive without a jump", async ({ app, page, box }) => {
  storeSession(box, "Long", 5000);
  // Each older page is held back, so that the reader's place can be noted before it lands.
  let hold = gate();
  let asked = gate();
  await page.routeWebSocket(/\/rpc/, (socket) => {
    const agent = socket.connectToServer();
    socket.onMessage(async (message) => {
      if (message.includes("session/items")) {
        asked.open();
        await hold.opened;
      }
      agent.send(message);
    });
  });
  await app.open();
  await app.sessions.getByRole("link", { name: "Long" }).click();
  await app.shows("How does retry 1249 work?");
  await expect.poll(() => app.distanceFromEnd()).toBe(0);
  await app.conversation.getByRole("button", { name: "Read src/retry.ts" }).last().click();

  for (let pages = 0; pages < 2; pages++) {
    await app.conversation.evaluate((log) => log.scrollTo(0, 0));
    await asked.opened;
    await expect(app.button("Load earlier messages")).toBeInViewport();
    const landmark = await app.conversation
      .getByText(/How does retry/)
      .first()
      .innerText();
    const before = await topOf(app, landmark);
    const release = hold;
    [hold, asked] = [gate(), gate()];
    release.open();
    await expect(app.button("Load earlier messages")).toBeHidden();
    await expect.poll(() => topOf(app, landmark)).toBeCloseTo(before ?? Number.NaN, -0.5);
  }
  expect(await app.conversation.locator("[data-index]").count()).toBeLessThan(30);

  await app.button("Jump to the latest").click();
  await expect(app.conversation.getByRole("button", { name: "Read src/retry.ts", expanded: true })).toHaveCount(1);
});
