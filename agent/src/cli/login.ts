import { createInterface } from "node:readline";
import { toProblem } from "@wavedeck/protocol";
import { beginLogin, logout as endLogin, type Login } from "../organisation/login.ts";
import { accountName } from "../settings/account.ts";
import { openBrowser } from "./browser.ts";
import { exit, FAILED } from "./exit.ts";
import { Reporter } from "./reporter.ts";

export async function login({ open }: { open: boolean }): Promise<void> {
  const { url, back } = await beginLogin();
  console.log(url);
  console.error("Log in at this address. If the browser cannot come back to this machine, paste the code here.");
  if (open) void openBrowser(url);
  void takeCodes(back);
  const name = accountName(await back.finished);
  console.log(name ? `Logged in as ${name}.` : "Logged in.");
  await exit(0);
}

async function takeCodes(back: Login["back"]): Promise<void> {
  let refused = false;
  for await (const line of createInterface(process.stdin)) {
    if (!line.trim()) continue;
    try {
      return await back.submit(line);
    } catch (error) {
      refused = true;
      new Reporter(false).warn(toProblem(error).message);
    }
  }
  // With no input at all, the browser may still come back.
  if (refused) await exit(FAILED);
}

export async function logout(): Promise<void> {
  await endLogin();
  console.log("Logged out.");
}
