import { expect, gate, halves, test } from "./fixtures.ts";

test("hostile Markdown stays text, and loads nothing", async ({ app, page, model }) => {
  const leak = `${model.url}/leak`;
  const hostile = [
    "<script>document.title = 'taken'</script>",
    `Inline <img src="${leak}" onerror="document.title = 'taken'"> too`,
    `<iframe src="${leak}"></iframe>`,
    `![a chart](${leak}?secret=1)`,
    "[script](javascript:alert(1)) [entity](java&#115;cript&colon;alert(1)) [data](data:text/html,x) [local](/rpc)",
    `[honest](${model.url}/docs) &lt;b&gt; &copy;`,
  ];
  model.script(hostile.join("\n\n"));
  await app.open();
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await app.send("Show me");
  await app.answered("honest <b> ©");
  await app.shows("<script>document.title = 'taken'</script>");
  await app.shows("a chart");
  await expect(app.conversation.locator("script, img, iframe, b")).toHaveCount(0);
  await expect(app.conversation.getByRole("link")).toHaveText(["honest"]);
  await expect(app.conversation.getByRole("link")).toHaveAttribute("rel", "noopener noreferrer");
  await expect(page).toHaveTitle("Wavedeck");
  expect(requested.filter((url) => url.startsWith(model.url))).toEqual([]);
});

test("Markdown nested beyond reason spoils no other row", async ({ app, model }) => {
  model.script(`${">".repeat(20_000)} deep`, "Still here.");
  await app.open();
  await app.send("One");
  await model.request(0);
  await app.send("Two");
  await app.answered("Still here.");
});

test("code is highlighted as it streams, and can be copied", async ({ app, page, context, model }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const pause = gate();
  model.script({
    text: halves("```kotlin\nfun main() {\n  /* still\n  a", pause.opened, " comment */\n\n}\n```\n\nDone."),
  });
  await app.open();
  await app.send("Code");
  await expect(app.conversation.getByText("fun", { exact: true })).toHaveAttribute("style", /--code-keyword/);
  pause.open();
  await app.answered("Done.");
  await expect(app.conversation.getByText("a comment */")).toHaveAttribute("style", /--code-comment/);
  await app.button("Copy code").click();
  await expect(app.button("Copied")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.replaceAll("\r", "")).toBe("fun main() {\n  /* still\n  a comment */\n\n}");
});
