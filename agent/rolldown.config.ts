import { chmodSync, cpSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { defineConfig, type Plugin } from "rolldown";

const dist = join(import.meta.dirname, "../dist");

/** The published package has no dependencies to install: what cannot be bundled is copied in. */
const selfContained: Plugin = {
  name: "self-contained",
  generateBundle() {
    const old = existsSync(dist) ? readdirSync(dist).filter((name) => name.endsWith(".js")) : [];
    for (const name of old) rmSync(join(dist, name));
  },
  writeBundle() {
    writeFileSync(join(dist, "package.json"), '{ "type": "commonjs" }\n');
    chmodSync(join(dist, "wavedeck.js"), 0o755);
    const ripgrep = `@vscode/ripgrep-${process.platform}-${process.arch}`;
    const source = dirname(createRequire(import.meta.url).resolve(`${ripgrep}/package.json`));
    cpSync(source, join(dist, "node_modules", ripgrep), { recursive: true, force: false });
  },
};

export default defineConfig({
  input: { wavedeck: "src/cli/main.ts", index: "src/index.ts" },
  platform: "node",
  // jsonc-parser's UMD build cannot be bundled.
  resolve: { mainFields: ["module", "main"] },
  transform: { target: "node20.19" },
  plugins: [selfContained],
  output: {
    dir: dist,
    // Node starts a CommonJS program sooner than a module.
    format: "cjs",
    dynamicImportInCjs: false,
    minify: true,
    chunkFileNames: "[name].chunk.js",
    postBanner: ({ name, isEntry }) => (isEntry && name === "wavedeck" ? "#!/usr/bin/env node" : ""),
  },
});
