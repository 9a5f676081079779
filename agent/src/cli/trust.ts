import { folderGrants } from "../extensions/markdown/grants.ts";
import { Settings } from "../settings/settings.ts";
import { shown } from "../settings/shown.ts";
import { acceptFolder, revokeFolder } from "../settings/trust.ts";
import { realFolder } from "../system/folder.ts";
import { Reporter } from "./reporter.ts";
import { printValues } from "./values.ts";

export async function trust(dir = ".", { revoke }: { revoke?: boolean } = {}): Promise<void> {
  const cwd = realFolder(dir);
  if (revoke) {
    await revokeFolder(cwd, await folderGrants(cwd));
    return console.log(`${cwd} is no longer trusted.`);
  }
  const accepted = await acceptFolder(cwd, undefined, await folderGrants(cwd));
  const settings = new Settings(cwd);
  console.log(`${cwd} is trusted.${accepted.length > 0 ? " These settings now apply:" : ""}`);
  printValues(accepted.map((entry) => shown(settings, entry)));
  for (const { message } of settings.problems) new Reporter(false).warn(message);
}
