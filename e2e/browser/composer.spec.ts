import { limits } from "@wavedeck/protocol";
import { expect, lastSent, never, PIXEL, test } from "./fixtures.ts";

test("@ finds a file and sends it as a chip", async ({ app, page, box, model }) => {
  box.write({ "src/cart.js": "const secretSauce = 1;\n", "src/other.js": "" });
  await app.open();
  await app.composer.pressSequentially("Explain @car");
  await expect(page.getByRole("option")).toHaveText(["cart.js src/"]);
  await page.getByRole("option").click();
  await app.composer.pressSequentially("and @oth");
  await page.getByRole("option", { name: "other.js" }).click();
  await expect(app.composer).toHaveValue("Explain @src/cart.js and @src/other.js ");
  await app.button("Remove other.js").click();
  await expect(app.composer).toHaveValue("Explain @src/cart.js and ");
  await app.button("Send").click();
  await app.answered("OK");
  expect(JSON.stringify(model.requests[0]?.messages)).toContain("secretSauce");
});

test("commands complete, /model opens the picker, and ! runs in the shell", async ({ app, page, box, model }) => {
  const provider = { id: "demo", name: "Demo", api: "openai-chat", baseURL: model.url } as const;
  await box.stdio().client.request("provider/save", { provider, models: [{ id: "scripted-2" }], model: "scripted-2" });
  await app.open();
  await app.composer.fill("!echo $((6 * 7))");
  await expect(page.getByText("Shell command.")).toBeVisible();
  await app.composer.press("Enter");
  await expect(app.conversation.getByRole("group", { name: "Output" })).toHaveText("42");

  await app.composer.pressSequentially("/cl");
  await app.composer.press("Tab");
  await app.composer.press("Enter");
  await app.answered("Context cleared");

  await app.send("/model");
  await expect(page.getByRole("combobox", { name: "Filter models" })).toBeFocused();
  await page.keyboard.type("demo");
  await page.keyboard.press("Enter");
  await expect(app.button("Model: scripted-2 · Demo")).toBeVisible();
  await expect(app.composer).toBeFocused();
  await app.send("Who are you?");
  await app.answered("OK");
  expect(model.requests.at(-1)?.body.model).toBe("scripted-2");
});

test("files are pasted, dropped and picked, and a large image is scaled down", async ({ app, page, model }) => {
  await app.open();
  await app.composer.evaluate(async (field) => {
    const noise = new ImageData(1600, 1600);
    for (let at = 0; at < noise.data.length; at += 64_000) crypto.getRandomValues(noise.data.subarray(at, at + 64_000));
    const canvas = new OffscreenCanvas(noise.width, noise.height);
    canvas.getContext("2d")?.putImageData(noise, 0, 0);
    const [clipboardData, dataTransfer] = [new DataTransfer(), new DataTransfer()];
    clipboardData.items.add(new File([await canvas.convertToBlob()], "noise.png", { type: "image/png" }));
    dataTransfer.items.add(new File(["dropped words"], "notes.txt", { type: "text/plain" }));
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    field.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  const chooser = page.waitForEvent("filechooser");
  await app.button("Attach files").click();
  await (await chooser).setFiles({ name: "pixel.png", mimeType: "image/png", buffer: PIXEL });
  for (const name of ["noise.png", "notes.txt", "pixel.png"]) await expect(app.button(`Remove ${name}`)).toBeVisible();
  await app.button("Send").click();
  await app.answered("OK");

  const body = JSON.stringify(model.requests[0]?.body);
  const scaled = /data:image\/jpeg;base64,([^"]+)/.exec(body)?.[1] ?? "";
  expect(Buffer.from(scaled, "base64").length).toBeGreaterThan(0);
  expect(Buffer.from(scaled, "base64").length).toBeLessThanOrEqual(limits.imageBytes);
  expect(body).toContain(PIXEL.toString("base64"));
  await app.button("pixel.png").click();
  await expect(page.getByRole("dialog").getByRole("img", { name: "pixel.png" })).toBeVisible();
});

test("a file over the limit is refused, and the text is kept", async ({ app, page }) => {
  await app.open();
  await app.composer.fill("See this");
  const buffer = Buffer.alloc(limits.attachmentBytes + 1);
  await page.locator("input[type=file]").setInputFiles({ name: "dump.bin", mimeType: "application/zip", buffer });
  await expect(page.getByRole("alert")).toContainText("dump.bin");
  await expect(app.composer).toHaveValue("See this");
});

test("the arrow keys recall earlier prompts, but never replace typed text", async ({ app, model }) => {
  model.script("Reply one", "Reply two");
  await app.open();
  await app.send("first");
  await app.answered("Reply one");
  await app.send("second");
  await app.answered("Reply two");
  const steps = { ArrowUp: ["second", "first", "first"], ArrowDown: ["second", ""] };
  for (const [key, values] of Object.entries(steps)) {
    for (const value of values) {
      await app.composer.press(key);
      await expect(app.composer).toHaveValue(value);
    }
  }
  await app.composer.fill("mine");
  await app.composer.press("ArrowUp");
  await expect(app.composer).toHaveValue("mine");
});

test("keys that belong to an input method neither send nor stop", async ({ app, page, model }) => {
  model.script({ text: "Working", hold: never });
  await app.open();
  await app.send("Begin");
  await app.shows("Working");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "nihao", selectionStart: 5, selectionEnd: 5 });
  for (const key of ["Escape", "Enter"]) {
    await devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, windowsVirtualKeyCode: 229 });
  }
  await devtools.send("Input.insertText", { text: "你好" });
  await expect(app.composer).toHaveValue("你好");
  await app.composer.press("Enter");
  await expect(page.getByRole("list", { name: "Queue" })).toContainText("你好");
  await expect(app.button("Stop")).toBeVisible();
});

test("a composition that never ends costs one key", async ({ app, model }) => {
  await app.open();
  await app.composer.fill("世界");
  await app.composer.dispatchEvent("compositionstart");
  await app.composer.press("Enter");
  await expect(app.composer).toHaveValue("世界");
  await app.composer.press("Enter");
  await app.answered("OK");
  expect(lastSent(model)).toContain("世界");
});
