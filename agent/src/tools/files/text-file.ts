import { readStart, realTarget, requireWritable, WHOLE_FILE, WHOLE_FILE_MIB } from "./disk.ts";
import { BOM, bytewise, decode, type Encoding, encodingOf, requireText, utf8, withoutBom } from "./encoding.ts";

/** A file as it was when a change to it was worked out. */
export interface TextFile {
  path: string;
  /** The path with its links resolved. */
  target: string;
  /** Undefined if there is no such file yet. */
  bytes?: Buffer;
  encoding: Encoding;
  hasBom: boolean;
  /** Without the byte order mark. Encoding it again gives the very same bytes. */
  text: string;
}

export async function openForChange(path: string): Promise<TextFile> {
  const target = realTarget(path);
  const bytes = readStart(target);
  if (!bytes) return { path, target, encoding: utf8, hasBom: false, text: "" };
  if (bytes.length > WHOLE_FILE) throw new Error(`${path} is over ${WHOLE_FILE_MIB} MiB, so only Bash can change it.`);
  requireWritable(target);
  const likely = await encodingOf(bytes);
  const encoding = likely.encode(decode(bytes, likely)).equals(bytes) ? likely : bytewise;
  const text = decode(bytes, encoding);
  requireText(path, text);
  return { path, target, bytes, encoding, hasBom: text.startsWith(BOM), text: withoutBom(text) };
}

/** In a guessed encoding, the only sure bytes are those of ASCII and of the characters that the file already has. */
function unsureCharacter(file: TextFile, text: string): string | undefined {
  const known = new Set(file.text);
  return [...new Set(text)].find((character) => character > "\x7f" && !known.has(character));
}

export function encodeLike(file: TextFile, text: string): Buffer {
  const unsure = file.encoding.certain ? undefined : unsureCharacter(file, text);
  if (unsure) {
    throw new Error(
      `${file.path} is not UTF-8, and its encoding can only be guessed, so "${unsure}" cannot be written with ` +
        "certainty. Keep to ASCII and the characters that it already has, or ask the user about converting it.",
    );
  }
  const whole = file.hasBom ? BOM + withoutBom(text) : text;
  const bytes = file.encoding.encode(whole);
  if (/\p{Surrogate}/u.test(whole) || decode(bytes, file.encoding) !== whole) {
    throw new Error(`The new text of ${file.path} holds a character that cannot be encoded.`);
  }
  return bytes;
}
