// The search page that users put on their own sites: one script and one style sheet.
import { defineConfig } from "vite";

export default defineConfig({
  publicDir: false,
  define: { "process.env.NODE_ENV": '"production"' },
  build: {
    cssTarget: "chrome123",
    outDir: "dist/search-box",
    license: { fileName: "search-box-licences.md" },
    lib: {
      entry: "src/searchBox/main.ts",
      formats: ["iife"],
      name: "siteSearch",
      fileName: () => "search-box.js",
      cssFileName: "search-box",
    },
  },
});
