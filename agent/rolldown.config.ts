import { createHash } from "node:crypto";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { defineConfig, type Plugin, RolldownMagicString } from "rolldown";
import { Visitor } from "rolldown/utils";
import { declarations } from "./declarations.ts";
import { bytecodePath, chunkSource } from "./src/cli/chunks.ts";
import type { Build } from "./src/remote/layout.ts";

const dist = join(import.meta.dirname, "../dist");

const platform = `${process.platform}-${process.arch}`;
const native = [`@vscode/ripgrep-${platform}`, "@lydell/node-pty", `@lydell/node-pty-${platform}`];

/** The published package has no dependencies to install: what cannot be bundled is copied in. */
const selfContained: Plugin = {
  name: "self-contained",
  generateBundle() {
    const old = existsSync(dist) ? readdirSync(dist).filter((name) => /\.(js|v8)$/.test(name)) : [];
    for (const name of old) rmSync(join(dist, name));
  },
  writeBundle() {
    writeFileSync(join(dist, "package.json"), '{ "type": "commonjs" }\n');
    chmodSync(join(dist, "wavedeck.js"), 0o755);
    for (const path of native) {
      cpSync(join(dist, "../node_modules", path), join(dist, "node_modules", path), { recursive: true, force: false });
    }
  },
};

/** Compiles every function ahead of time, for `cli/chunks.ts`. It takes about a quarter off the time to start. */
const bytecode: Plugin = {
  name: "bytecode",
  writeBundle(_, bundle) {
    for (const name of Object.keys(bundle).filter((each) => each.endsWith(".js") && each !== "wavedeck.js")) {
      setFlagsFromString("--no-lazy");
      const script = new Script(chunkSource(join(dist, name)), { filename: name });
      // V8 accepts bytecode only under the flags that it was saved with.
      setFlagsFromString("--lazy");
      writeFileSync(bytecodePath(join(dist, name)), script.createCachedData());
    }
  },
};

/**
 * Building all of the protocol's schemas would take a fifth of the time to start. So a request's params are built at its
 * first use, its result, which only gives a type, is dropped, and the bundler may drop whatever is then unused.
 * The requests of `ide.ts` go both ways, and stay as they are.
 */
const usedSchemasOnly: Plugin = {
  name: "used-schemas-only",
  transform: {
    filter: { id: "**/shared-protocol/src/*.ts", code: "zod/mini" },
    handler(code, id) {
      const source = new RolldownMagicString(code);
      new Visitor({
        CallExpression({ callee, start, end, arguments: [params] }) {
          if (callee.type !== "Identifier" || callee.name !== "request" || !params || id.endsWith("/ide.ts")) return;
          source.update(start, params.start, "((built) => ({ get params() { return built ??= request(");
          source.update(params.end, end, ").params } }))()");
        },
        VariableDeclarator({ init }) {
          if (init?.type === "CallExpression" || init?.type === "ObjectExpression")
            source.appendLeft(init.start, "/* @__PURE__ */ (() => (").appendRight(init.end, "))()");
        },
      }).visit(this.parse(code, { lang: "ts" }));
      return source.toString();
    },
  },
};

/** The ACP and MCP libraries use nearly all of zod. With a copy of their own, every start loads only what we use. */
const theirOwnZod: Plugin = {
  name: "their-own-zod",
  resolveId: {
    filter: { id: /^(zod|\.)/ },
    async handler(source, importer = "") {
      const theirs = importer.endsWith("?whole") || /node_modules[\\/](?!zod[\\/])/.test(importer);
      const found = theirs ? await this.resolve(source, importer) : null;
      return found && /node_modules[\\/]zod[\\/]/.test(found.id) ? { ...found, id: `${found.id}?whole` } : found;
    },
  },
  load: { filter: { id: /\?whole$/ }, handler: (id) => readFileSync(id.replace(/\?whole$/, ""), "utf8") },
};

/** These libraries load builtins for functions that we never call, which costs 3 MiB at every start. */
const builtinsOnUse: Plugin = {
  name: "builtins-on-use",
  transform: {
    filter: { id: ["**/vscode-jsonrpc/lib/node/*.js", "**/commander/lib/command.js", "**/isexe/dist/**/*.js"] },
    handler: (code) =>
      code
        .replace('const crypto_1 = require("crypto");', "")
        .replaceAll("crypto_1.", 'process.getBuiltinModule("node:crypto").')
        .replaceAll('require("node:fs/promises")', '{ stat: (path) => require("node:fs").promises.stat(path) }')
        .replace("import childProcess from 'node:child_process';", "")
        .replaceAll("childProcess.", 'process.getBuiltinModule("node:child_process").'),
  },
};

/** Tells hosts' copies apart, and pins the native packages that a host of another platform needs. */
const identity: Plugin = {
  name: "identity",
  writeBundle(_, bundle) {
    const lock = JSON.parse(readFileSync(join(dist, "../package-lock.json"), "utf8"));
    const helpers: Build["helpers"] = {};
    for (const target of ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"]) {
      for (const name of [`@vscode/ripgrep-${target}`, `@lydell/node-pty-${target}`]) {
        const { version, integrity } = lock.packages[`node_modules/${name}`];
        helpers[name] = { version, integrity };
      }
    }
    const hash = createHash("sha256").update(JSON.stringify(helpers));
    for (const name of Object.keys(bundle).sort()) hash.update(readFileSync(join(dist, name)));
    const build: Build = { version: lock.version, build: hash.digest("hex").slice(0, 16), helpers };
    writeFileSync(join(dist, "build.json"), JSON.stringify(build));
  },
};

/**
 * Left alone, the bundler cuts what a turn needs into 65 chunks, and each costs time to load. Each of these layers
 * takes all that its modules import and no earlier one has taken.
 */
const layers = {
  constants: /shared-protocol.src.(constants|problem)\.ts$/,
  base: /(shared-protocol.src.(session|presets|providers|agents)|system.(folder|validate|json|attempt))\.ts$/,
  helpers: /src.(system.programs|tools.files.page)\.ts$/,
  settings: /src.settings.settings\.ts$/,
  transcript: /src.transcripts.transcript\.ts$/,
  session: /src.sessions.(session|settings-problems)\.ts$/,
  catalog: /src.extensions.markdown.grants\.ts$/,
  turn: /src.sessions.turn\.ts$/,
};

const program = defineConfig({
  input: {
    wavedeck: "src/cli/boot.ts",
    main: "src/cli/main.ts",
    attach: "src/cli/attach.ts",
    library: "src/index.ts",
    "page-worker": "src/tools/web/worker.ts",
  },
  platform: "node",
  // jsonc-parser's UMD build cannot be bundled.
  resolve: { mainFields: ["module", "main"] },
  transform: { target: "node26" },
  plugins: [usedSchemasOnly, theirOwnZod, builtinsOnUse, bytecode, declarations, selfContained, identity],
  output: {
    dir: dist,
    // Node starts a CommonJS program sooner than a module.
    format: "cjs",
    dynamicImportInCjs: false,
    // One character outside ASCII would double the size of a chunk in memory.
    minify: { compress: true, mangle: true, codegen: { asciiOnly: true } },
    codeSplitting: { groups: Object.entries(layers).map(([name, test]) => ({ name, test })) },
    chunkFileNames: "[name].chunk.js",
    postBanner: ({ name, isEntry }) => (isEntry && name === "wavedeck" ? "#!/usr/bin/env node" : ""),
  },
});

/** Built apart, or it would share the loader with `wavedeck.js` as one more file to find at every start. */
const libraryEntry = defineConfig({
  input: { index: "src/cli/boot-library.ts" },
  platform: "node",
  output: { dir: dist, format: "cjs" },
});

export default [program, libraryEntry];
