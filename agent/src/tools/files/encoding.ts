import { isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";

export const BOM = "\ufeff";

const DETECTION_SAMPLE = 128 * 1024;

/** Both directions leave a byte order mark in the text. */
export interface Encoding {
  /** Only Unicode shows itself in the bytes. Any other encoding is a guess. */
  certain: boolean;
  decoder(): { write(bytes: Buffer): string; end(): string | undefined };
  encode(text: string): Buffer;
}

const builtIn = (name: "utf8" | "latin1"): Encoding => ({
  certain: name === "utf8",
  decoder: () => new StringDecoder(name),
  encode: (text) => Buffer.from(text, name),
});

export const utf8 = builtIn("utf8");

/** One character for each byte, so that any bytes survive. */
export const bytewise = builtIn("latin1");

export async function encodingOf(bytes: Buffer): Promise<Encoding> {
  if (isUtf8(bytes)) return utf8;
  const [{ detect }, iconv] = await Promise.all([import("chardet"), import("iconv-lite")]);
  const name = detect(bytes.subarray(0, DETECTION_SAMPLE)) ?? "";
  if (!iconv.encodingExists(name)) return bytewise;
  return {
    certain: name.startsWith("UTF"),
    decoder: () => iconv.getDecoder(name, { stripBOM: false }),
    encode: (text) => Buffer.from(iconv.encode(text, name)),
  };
}

export function decode(bytes: Buffer, encoding: Encoding): string {
  const decoder = encoding.decoder();
  return decoder.write(bytes) + (decoder.end() ?? "");
}

export const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text);

/** Judges as git does, by a NUL near the start. */
export function requireText(path: string, text: string): void {
  if (text.slice(0, 8000).includes("\0")) {
    throw new Error(`${path} is a binary file (or UTF-16 with no byte order mark), which only Bash can work on.`);
  }
}
