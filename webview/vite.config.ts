import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** The entry always imports the interface, so its download need not wait for the entry to run. */
const preloadInterface: Plugin = {
  name: "preload-interface",
  transformIndexHtml: (_, { chunk }) =>
    (chunk?.dynamicImports ?? []).map((file) => ({
      tag: "link",
      attrs: { rel: "modulepreload", crossorigin: true, href: `./${file}` },
      injectTo: "head",
    })),
};

export default defineConfig({
  base: "./",
  plugins: [react(), preloadInterface],
  // The highlighter's worker imports each grammar on first use, which only module workers can.
  worker: { format: "es" },
  build: {
    // IntelliJ 2025.1 embeds Chromium 122, which lacks `light-dark()`, for one.
    target: ["chrome122", "firefox128", "safari17.4"],
    outDir: "../dist/webview",
    emptyOutDir: true,
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 900,
  },
});
