import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { create } from "tar";
import { bundleFolder, readBuild } from "./layout.ts";

/**
 * This build without the interface, and with one platform's native code. Its bytecode would double the upload, to save
 * a daemon a few hundredths of a second.
 */
export async function packBundle(platform: string): Promise<Buffer> {
  const foreign = Object.keys(readBuild().helpers).filter((name) => !name.endsWith(`-${platform}`));
  const unwanted = new Set(["./webview", ...foreign.map((name) => `./node_modules/${name}`)]);
  const filter = (path: string): boolean => !unwanted.has(path) && !/\.(v8|d\.ts)$/.test(path);
  // Node's gzip works off this thread, and the library's does not.
  return promisify(gzip)(await buffer(create({ cwd: bundleFolder, portable: true, follow: true, filter }, ["."])));
}
