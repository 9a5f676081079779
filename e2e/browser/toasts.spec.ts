import { bash, expect, gate, test } from "./fixtures.ts";
import { expectAccessible, headings, mark, open, storeTree } from "./sessions.ts";

test("each wait in the background raises one toast, which leads to the request", async ({ app, page, box, model }) => {
  storeTree(box, { shop: ["Cart", "Prices", "Tax"] });
  const away = gate();
  const write = { name: "Write", input: { file_path: "a.txt", content: "a" } };
  model.script({ hold: away.opened, calls: [bash("touch one")] }, { hold: away.opened, calls: [write] });
  const toasts = page.getByRole("region", { name: "Notifications" }).locator(".toast");
  await app.open();
  for (const [index, title] of ["Cart", "Prices"].entries()) {
    await open(app, title);
    await app.send("Go");
    await model.request(index);
  }
  await open(app, "Tax");
  away.open();
  await expect(toasts).toHaveText([/Cart.*A command needs approval/, /Prices.*An edit needs approval/]);
  await expect(mark(app, "Cart")).toHaveAccessibleName("Waiting for you");
  await expect(app.composer).toBeFocused();
  await expectAccessible(app);

  await open(app, "Prices");
  await expect(mark(app, "Prices")).toHaveAccessibleName("Running");
  await open(app, "Tax");
  await expect(mark(app, "Prices")).toHaveAccessibleName("Waiting for you");
  await expect(toasts).toHaveText([/Cart/]);

  const again = gate();
  model.script({ hold: again.opened, calls: [bash("touch two")] });
  await app.button("View").click();
  await expect(headings(app)).toHaveText(["Tax", "Cart"]);
  await expect(toasts).toHaveCount(0);
  await app.button("Allow once").click();
  await model.request(2);
  await app.button("Close pane").last().click();
  again.open();
  await expect(toasts).toHaveText([/Cart/]);
  await app.button("Dismiss").click();
  await expect(toasts).toHaveCount(0);
});
