import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { create } from "tar";
import { bundleFolder, readBuild } from "./layout.ts";
import type { HostNode } from "./node.ts";

/** This build without the interface, and with only the native code and bytecode that the host's Node can run. */
export async function packBundle({ version, platform }: HostNode): Promise<Buffer> {
  const foreign = Object.keys(readBuild().helpers).filter((name) => !name.endsWith(`-${platform}`));
  const unwanted = new Set(["./webview", ...foreign.map((name) => `./node_modules/${name}`)]);
  const filter = (path: string): boolean =>
    path.endsWith(".v8") ? path.endsWith(`.${version}-${platform}.v8`) : !unwanted.has(path) && !path.endsWith(".d.ts");
  // Node's gzip works off this thread, and the library's does not.
  return promisify(gzip)(await buffer(create({ cwd: bundleFolder, portable: true, follow: true, filter }, ["."])));
}
