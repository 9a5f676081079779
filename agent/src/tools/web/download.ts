import { MIMEType } from "node:util";
import { fetchWith, readUpTo } from "../../models/http/fetch.ts";
import type { Env } from "../../settings/types.ts";
import { attempt } from "../../system/attempt.ts";
import { validate } from "../../system/validate.ts";
import { decode, encodingOf, utf8, withoutBom } from "../files/encoding.ts";
import { PageAddress } from "./address.ts";

const MOST_MIB = 5;
const MOST_BYTES = MOST_MIB * 1024 * 1024;
const MOST_SECONDS = 30;
const ACCEPT = "text/markdown, text/html;q=0.9, */*;q=0.8";
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript|toml)$|^application\/(x-\w+|octet-stream)$/;

const UNTYPED = new MIMEType("application/octet-stream");

export interface Page {
  text: string;
  isHtml: boolean;
  /** Only its start was read. */
  cut: boolean;
}

/** One request. Gives the page, or the address that it has moved to. */
export async function download(url: URL, env: Env, stop: AbortSignal): Promise<Page | URL> {
  const late = AbortSignal.timeout(MOST_SECONDS * 1000);
  const done = new AbortController();
  try {
    const signal = AbortSignal.any([stop, late, done.signal]);
    const response = await fetchWith(env)(url, { headers: { accept: ACCEPT }, signal });
    const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
    if (location) {
      const next = URL.parse(location, url)?.href ?? "";
      return new URL(validate(PageAddress, next, `${url.host} redirects to an address that cannot be fetched`));
    }
    if (!response.ok) throw new Error(`${url.host} answered with the status ${response.status}.`);
    return await readPage(response);
  } catch (error) {
    throw late.aborted ? new Error(`${url.host} did not send the page within ${MOST_SECONDS} s.`) : error;
  } finally {
    done.abort();
  }
}

async function readPage(response: Response): Promise<Page> {
  const type = attempt(() => new MIMEType(response.headers.get("content-type")?.split(",")[0] ?? "")) ?? UNTYPED;
  const notText = new Error(`This is not text but ${type.essence}. Download it with Bash if you need it.`);
  if (!TEXT_TYPE.test(type.essence)) throw notText;
  const { bytes, cut } = await readUpTo(MOST_BYTES, response);
  const start = bytes.toString("latin1", 0, 2048);
  const isHtml = /html/.test(type.subtype) || (type === UNTYPED && /<html|<!doctype html/i.test(start));
  const declared = type.params.get("charset") ?? (isHtml ? /<meta[^>]+charset=["']?([\w-]+)/i.exec(start)?.[1] : null);
  // Servers name encodings that do not exist, or none.
  const named = declared && attempt(() => new TextDecoder(declared));
  const text = named ? named.decode(bytes) : withoutBom(decode(bytes, cut ? utf8 : await encodingOf(bytes)));
  if (text.slice(0, 8000).includes("\0")) throw notText;
  return { text, isHtml, cut };
}
