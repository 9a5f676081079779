import { fetchWith, readUpTo } from "../../models/http/fetch.ts";
import type { Firing } from "./catalogue.ts";
import { MOST_BYTES } from "./process.ts";

/** Posts the input. No redirect is followed, since the user has named only this address. */
export async function answer({ host, hook, input }: Firing, signal: AbortSignal): Promise<string> {
  const { url = "", headers: written = {}, allowedEnvVars = [] } = hook.handler;
  const { env, secrets } = host.settings;
  const variables = { ...env, ...host.workbench?.variables };
  const headers = new Headers({ "content-type": "application/json" });
  for (const [name, template] of Object.entries(written)) {
    const value = template.replace(/\$(?:\{(\w+)\}|(\w+))/g, (_, braced, bare) =>
      allowedEnvVars.includes(braced ?? bare) ? (variables[braced ?? bare] ?? "").trim() : "",
    );
    // The library's own error would quote the value.
    if (/[^\t -~]/.test(value)) throw new Error(`The header ${name} has a character that a header cannot hold.`);
    headers.set(name, value);
  }
  const body = secrets.mask(JSON.stringify(input));
  const response = await fetchWith(env)(url, { method: "POST", headers, body, signal });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`It answered with the status ${response.status}.`);
  }
  const { bytes, cut } = await readUpTo(MOST_BYTES, response);
  if (cut) throw new Error("It answered with more than 1 MiB.");
  return new TextDecoder().decode(bytes);
}
