import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { Sandbox } from "../src/harness.ts";
import { startScriptedModel } from "../src/scripted-model.ts";
import { Ide } from "./ide.ts";

const test = base.extend<{ latency: number }>({ latency: [0, { option: true }] });

test("a save in the settings view lands beside the agent, and changes the next turn", async ({ latency }) => {
  const box = new Sandbox();
  const model = await startScriptedModel();
  box.connect(model);
  const ide = new Ide(box, latency);
  try {
    const chat = await ide.open("toolWindow");
    const languageOfTurn = async (index: number): Promise<string | undefined> => {
      model.script(`Answer ${index}`);
      await chat.getByRole("textbox", { name: "Message", exact: true }).fill("Hello");
      await chat.getByRole("button", { name: "Send", exact: true }).click();
      await expect(chat.getByRole("log")).toContainText(`Answer ${index}`);
      return /Reply in (\w+)/.exec(model.requests[index]?.messages[0]?.text ?? "")?.[1];
    };
    expect(await languageOfTurn(0)).toBe("English");

    const settings = await ide.open("settings");
    await settings.getByRole("button", { name: "Reply language:" }).click();
    await settings.getByRole("menuitemradio", { name: "中文" }).click();
    await settings.getByRole("button", { name: "Save", exact: true }).click();
    await expect(settings.getByText("Saved", { exact: true })).toBeVisible();
    const path = box.userSettings;
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({ language: "zh-CN" });
    expect(await languageOfTurn(1)).toBe("Simplified");

    await settings.getByRole("button", { name: /settings\.json/ }).click();
    await expect.poll(() => ide.asked).toContainEqual(["ide/openFile", expect.objectContaining({ path })]);
    expect(ide.pageErrors).toEqual([]);
  } finally {
    await ide.close();
    await Promise.all([model.close(), box.dispose()]);
  }
});
