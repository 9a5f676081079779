import { once } from "node:events";
import { createServer } from "node:http";
import { bash, expect, lastSent, test } from "./fixtures.ts";

test("a killed agent comes back, and the interrupted turn continues", async ({ app, page, model }) => {
  model.script({ text: "Let me run it.", calls: [bash("touch made")] }, "Back at work.");
  await app.open();
  await app.send("Start");
  await expect(app.button("Allow once")).toBeVisible();
  await app.killAgent();
  await app.shows("Let me run it.");
  await app.restartAgent();
  await expect(app.button("Allow once")).toBeHidden();
  await app.button("Continue").click();
  await app.answered("Back at work.");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a message that cannot be sent stays in the composer, and goes once", async ({ app, page, model }) => {
  await app.open();
  await app.killAgent();
  await app.composer.fill("Keep these words");
  await app.button("Send").click();
  await expect(page.getByRole("alert")).toContainText("The agent is not connected");
  await expect(app.composer).toHaveValue("Keep these words");
  await app.restartAgent();
  await app.button("Send").click();
  await app.answered("OK");
  expect(model.requests).toHaveLength(1);
  expect(lastSent(model)).toContain("Keep these words");
});

test("a dialog that is first wanted while the agent is away opens on its return, ready for keys", async ({
  app,
  page,
}) => {
  await app.open();
  await app.send("Hello");
  await app.answered("OK");
  await app.killAgent();
  await app.composer.fill("/rewind");
  await app.button("Send").click();
  // An observer runs before the browser can paint, or take a key.
  await page.evaluate(() =>
    new MutationObserver(() => {
      if (document.querySelector("dialog:not(:modal)")) throw new Error("A dialog shows before it is modal.");
    }).observe(document.body, { childList: true, subtree: true }),
  );
  await app.restartAgent();
  await expect(page.getByRole("dialog").getByRole("option", { name: "Hello" })).toBeVisible();
});

test("a stranger who takes the port never gets the token", async ({ app, page }) => {
  await app.open();
  await app.killAgent();
  const heard: string[] = [];
  const stranger = createServer((request, response) => {
    heard.push(JSON.stringify([request.url, request.headers]));
    response.end("0".repeat(64));
  });
  await once(stranger.listen(app.server.port, "127.0.0.1"), "listening");
  await expect(page.getByRole("heading", { name: "Open the address that wavedeck printed" })).toBeVisible();
  stranger.closeAllConnections();
  await once(stranger.close(), "close");
  expect(heard.join()).not.toContain(new URL(app.server.url).searchParams.get("token"));

  await app.restartAgent();
  await expect(app.composer).toBeEnabled();
});

for (const query of ["", "?token=wrong"]) {
  test(`the address "/${query}" says which one to open`, async ({ app, page }) => {
    await app.open();
    await page.goto(`http://127.0.0.1:${app.server.port}/${query}`);
    await expect(page.getByRole("heading", { name: "Open the address that wavedeck printed" })).toBeVisible();
  });
}
