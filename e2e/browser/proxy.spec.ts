import { once } from "node:events";
import { connect } from "node:net";
import { createServer } from "node:tls";
import { expect } from "@playwright/test";
import { generate } from "selfsigned";
import { test } from "./fixtures.ts";

test.use({ ignoreHTTPSErrors: true });

test("the interface works behind the user's HTTPS proxy", async ({ page, box, model }) => {
  const { private: key, cert } = await generate([{ name: "commonName", value: "localhost" }]);
  const proxy = createServer({ key, cert }, (outer) => {
    const inner = connect(served.port, "127.0.0.1").on("error", () => outer.destroy());
    outer
      .on("error", () => inner.destroy())
      .pipe(inner)
      .pipe(outer);
  }).unref();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${proxy.address().port}`;
  box.connect(model);
  const served = await box.serve({ folder: box.project, more: ["--allow-host", host] });
  model.script("Through the proxy.");
  await page.goto(`https://${host}/${new URL(served.url).search}`);
  await page.getByRole("textbox", { name: "Message" }).fill("Hello");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("Through the proxy.")).toBeVisible();
  proxy.close();
});
