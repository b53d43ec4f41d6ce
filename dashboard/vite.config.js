import { defineConfig } from "vite";

export default defineConfig({
  build: {
    license: { fileName: "licences.md" },
    assetsInlineLimit: 0,
    cssTarget: "chrome123", // Which has light-dark().
    chunkSizeWarningLimit: 600,
    // The libraries' "use client" lines are for server rendering, which we do not do.
    rolldownOptions: {
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
    },
  },
  // `npm run dev` talks to a running `crawler-factory serve`, which answers only its own origin.
  server: {
    proxy: {
      "/api": {
        target: "http://127.0.0.1:8480",
        changeOrigin: true,
        headers: { origin: "http://127.0.0.1:8480" },
      },
    },
  },
});
