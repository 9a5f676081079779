/** Through upper case, so that ß meets SS; and a final sigma is a sigma. */
export function foldCase(text: string): string {
  return text.normalize("NFC").toUpperCase().toLowerCase().replaceAll("ς", "σ");
}

/** One spelling for a folder. Only on Windows do case and the kind of slash not count. */
export function normalFolder(path: string): string {
  const onWindows = /^([a-z]:|\\\\|\/\/)/i.test(path);
  return (onWindows ? path.replaceAll("\\", "/").toLowerCase() : path).replace(/(?<=.)\/+$/, "");
}
